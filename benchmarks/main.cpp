#include <cstdio>
#include <exception>
#include <string_view>

#include "session.hpp"

namespace {

constexpr const char* usage = R"(usage: warpcheck-bench [--tsv] [--only PATTERN] [--no-cusparse]

Times the shipped kernels beside cuSPARSE or cuBLAS, and verifies every result.

  --tsv           print operation, case, ours_ms, cusparse_ms and floor_ms, separated by tabs;
                  nan stands for what was not run
  --only PATTERN  run the rows whose operation/case matches, as in 'spmv/f64-*'
  --no-cusparse   time the shipped kernels alone

Exit status: 0 done, 1 a wrong result, 2 bad usage, 3 could not run.
)";

}  // namespace

int main(int argc, char** argv) {
  using namespace warpcheck::bench;
  Options options;
  for (int i = 1; i < argc; ++i) {
    const std::string_view argument = argv[i];
    if (argument == "--tsv") {
      options.tsv = true;
    } else if (argument == "--no-cusparse") {
      options.cusparse = false;
    } else if (argument == "--only" && i + 1 < argc) {
      options.only = argv[++i];
    } else if (argument == "--help" || argument == "-h") {
      std::fputs(usage, stdout);
      return 0;
    } else {
      std::fprintf(stderr, "warpcheck-bench: %s %s\n\n%s", argv[i],
                   argument == "--only" ? "needs a pattern" : "is not an option", usage);
      return 2;
    }
  }

  int devices = 0;
  if (const cudaError_t code = cudaGetDeviceCount(&devices); code != cudaSuccess) {
    std::fprintf(stderr, "warpcheck-bench needs a GPU: %s\n", cudaGetErrorString(code));
    return 3;
  }
  try {
    Session session(options);
    run_spmv(session);
    run_tridiagonal(session);
    run_ilu0(session);
    run_dilu(session);
    run_jacobi(session);
    run_transposed_spmv(session);
    run_spmm(session);
    run_triangular(session);
    run_lu_sgs(session);
    run_block_tridiagonal(session);
    run_vectors(session);
    if (session.rows() == 0) {
      std::fprintf(stderr, "warpcheck-bench: no row matches '%s'\n", options.only.c_str());
      return 2;
    }
    return session.failed() ? 1 : 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "warpcheck-bench: %s\n", error.what());
    return 3;
  }
}
