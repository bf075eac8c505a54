#include "interpreter/module.hpp"

#include <algorithm>
#include <cstring>

#include "interpreter/windows.hpp"
#include "memory/address_space.hpp"
#include "ptx/error.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {

using ptx::Space;

Module::Module(std::vector<std::string> texts) {
  for (std::string& source : texts) {
    File& file = files_.emplace_back();
    file.text = std::move(source);
    file.unit = ptx::parse_unit(file.text);
    for (const ptx::Function& function : file.unit.functions) {
      add(file, function.name, function.visible,
          {.function = &function, .address = function_window + symbols_.size()});
    }
    for (const auto& [alias, name] : file.unit.aliases) {
      const auto target = file.symbols.find(name);
      if (target != file.symbols.end()) add(file, alias, true, symbols_[target->second]);
    }
    for (const ptx::Variable& variable : file.unit.variables) {
      const bool is_dynamic_shared = variable.space == Space::shared && variable.bytes == 0;
      if (variable.external && !is_dynamic_shared) continue;
      add(file, variable.name, variable.visible, {.variable = &variable});
    }
  }
}

Module::~Module() {
  for (const Symbol& symbol : symbols_) {
    if (symbol.allocation) address_space().free(symbol.allocation);
  }
}

void Module::add(File& file, std::string_view name, bool visible, Symbol symbol) {
  // Of several weak definitions, all files use the first.
  const std::size_t index =
      visible ? visible_.try_emplace(name, symbols_.size()).first->second : symbols_.size();
  file.symbols[name] = index;
  symbol.file = &file;
  if (index == symbols_.size()) symbols_.push_back(std::move(symbol));
}

const Module::Symbol* Module::find(const File& from, std::string_view name) const {
  if (const auto own = from.symbols.find(name); own != from.symbols.end()) {
    return &symbols_[own->second];
  }
  const auto linked = visible_.find(name);
  return linked != visible_.end() ? &symbols_[linked->second] : nullptr;
}

const Module::Symbol* Module::find(std::string_view name) const {
  for (const File& file : files_) {
    if (const Symbol* const symbol = find(file, name)) return symbol;
  }
  return nullptr;
}

const Module::Symbol* Module::function_at(Address address) const {
  const std::uint64_t index = address - function_window;
  return index < symbols_.size() && symbols_[index].function != nullptr ? &symbols_[index]
                                                                        : nullptr;
}

void Module::initialize_variables() {
  for (Symbol& symbol : symbols_) {
    const ptx::Variable* const variable = symbol.variable;
    if (variable == nullptr || symbol.allocation) continue;
    if (variable->space != Space::global && variable->space != Space::constant) continue;
    symbol.allocation = address_space().allocate(
        variable->managed ? MemoryKind::managed : MemoryKind::device, variable->bytes,
        variable->name, variable->space == Space::constant ? Origin::constant : Origin::variable);
    if (!symbol.allocation) {
      throw ptx::Error(
          text("the variable ", demangle(variable->name), " needs ", variable->bytes,
               " bytes, which the simulated card lacks; raise WARPCHECK_MEMORY_LIMIT"));
    }
    symbol.address = symbol.allocation->base;
  }
  for (const Symbol& symbol : symbols_) {
    if (!symbol.allocation) continue;
    std::uint8_t* const data = symbol.allocation->data;
    if (initialized_) std::memset(data, 0, symbol.allocation->size);
    std::copy(symbol.variable->initial.begin(), symbol.variable->initial.end(), data);
    symbol.allocation->mark_defined(0, symbol.allocation->size);
    for (const ptx::Relocation& relocation : symbol.variable->relocations) {
      const Symbol* const target = find(*symbol.file, relocation.symbol);
      const Address value =
          target != nullptr ? (target->address + relocation.addend) >> relocation.shift : 0;
      std::memcpy(data + relocation.offset, &value, relocation.bytes);
    }
  }
  initialized_ = true;
}

}  // namespace warpcheck::sim
