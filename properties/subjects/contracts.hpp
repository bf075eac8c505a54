// What the whole kernel library promises.
#pragma once

#include "views.hpp"

namespace warpcheck::subjects {

template <class Declaration>
Declaration& with_any_arrays(Declaration&& declaration) {
  return declaration.accepts(kernel_memory)
      .refuses_other_memory()
      .refuses_null_pointers()
      .refuses_invalid_sizes()
      .unaligned_pointers()
      .any_stream()
      .empty_problems();
}

template <class Declaration>
Declaration& with_any_blocks(Declaration&& declaration) {
  return with_any_arrays(declaration)
      .block_sizes(1, kernels::max_block_size)
      .any_block_order()
      .any_index_base()
      .unsorted_columns();
}

}  // namespace warpcheck::subjects
