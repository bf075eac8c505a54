// The walk over a function's statements, and their modifiers.
#include "interpreter/decoder.hpp"

#include <unistd.h>

#include <algorithm>

#include "checkers/idioms.hpp"
#include "instruments/mutants.hpp"
#include "interpreter/launch.hpp"
#include "interpreter/probes.hpp"
#include "ptx/error.hpp"
#include "report/findings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

constexpr bool (*families[])(Decoder&) = {
    decode_move,     decode_load_store, decode_control, decode_compare,  decode_convert,
    decode_atomic,   decode_warp_level, decode_async,   decode_mbarrier, decode_half,
    decode_floating, decode_integer,    decode_bits,    decode_video};

void stop_at_unsupported(Warp& warp, const Instruction& instruction, LaneMask /*lanes*/) {
  const std::string& why = warp.frame->function.refusals[instruction.mode];
  cannot_run(text("the simulator lacks the instruction `", instruction.text, "`",
                  why.empty() ? "" : ": ", why, "\n  in kernel ", warp.kernel().name(), " at ",
                  warp.kernel().location(warp.location(instruction)).describe()));
}

/// A toolkit may be anywhere, but its folder of headers holds the runtime's.
bool is_under_cuda_headers(std::string_view path) {
  constexpr std::string_view folder = "/include/";
  for (auto at = path.find(folder); at != std::string_view::npos; at = path.find(folder, at + 1)) {
    const std::string header =
        std::string(path.substr(0, at + folder.size())) + "cuda_runtime_api.h";
    if (::access(header.c_str(), F_OK) == 0) return true;
  }
  return false;
}

}  // namespace

// The names serve for a program that was built on another machine.
bool is_library_file(std::string_view path) {
  const auto has = [&](std::string_view part) { return path.find(part) != std::string_view::npos; };
  if (protocol::is_of_kokkos(path)) return false;
  return path.starts_with("/usr/include/") || has("/lib/clang/") ||
         (has("/include/") && (has("/targets/") || has("/nvidia/cu") || has("/bin/../") ||
                               path.starts_with("/usr/local/cuda"))) ||
         is_under_cuda_headers(path);
}

Decoder::Decoder(Kernel& kernel, const Module::Symbol& symbol, Function& function)
    : kernel_(kernel), symbol_(symbol), function_(function), body_(body_to_run(*symbol.function)) {}

Draft Decoder::decode() {
  draft_.is_kernel = in_kernel();
  function_.name = symbol_.function->name;
  declare_variables();
  for (const ptx::Label& label : body_.labels) labels_[{label.scope, label.name}] = &label;
  // Mark i is the start of statement i.
  const std::size_t statements = body_.statements.size();
  draft_.marks.resize(statements + 1);
  location_ = kernel_.intern({{}, symbol_.function->body_line});
  const Probes probes(*symbol_.function, body_);
  separate_local_variables();
  for (std::size_t i = 0; i < statements; ++i) {
    statement_ = &body_.statements[i];
    modifiers_ = statement_->modifiers;
    locate();
    draft_.marks[i] = function_.code.size();
    probes.emit(*this, i);
    // A guard becomes a branch round the statement, so no handler has to know of guards.
    if (statement_->guard && opcode() != "bra") {
      const std::uint32_t guarded = new_mark();
      emit_guard(guarded, i + 1);
      draft_.marks[guarded] = function_.code.size();
    }
    decode_statement();
  }
  draft_.marks[statements] = function_.code.size();
  emit(in_kernel() ? Flow::exit : Flow::ret);

  order_blocks(function_, draft_);
  return std::move(draft_);
}

void Decoder::decode_statement() {
  const std::size_t first = function_.code.size();
  try {
    if (std::ranges::none_of(families, [this](auto family) { return family(*this); })) refuse();
    if (!modifiers_.empty()) refuse(text(".", modifiers_.front(), " is not supported"));
    order_if_in_lock(std::span(function_.code).subspan(first));
  } catch (const ptx::Error& error) {
    function_.code.resize(first);
    emit(stop_at_unsupported, Taint::handled, {}, {}).mode = function_.refusals.size();
    function_.refusals.emplace_back(error.what());
  }
}

void Decoder::order_if_in_lock(std::span<Instruction> code) {
  // Asked last, since it demangles a name.
  const auto is_in_lock = [&] {
    const Location& here = kernel_.location(location_);
    return protocol::is_of_kokkos(here.file) && idiom::is_unfenced_lock(here.function());
  };
  for (Instruction& instruction : code) {
    MemoryAccess& access = instruction.access;
    const bool writes = access.action && access.action != Action::load;
    if (!writes || access.space == Space::shared || access.parameter || !is_in_lock()) continue;
    access.order = {
        .scope = Scope::device, .acquires = access.action != Action::store, .releases = true};
  }
  // With -G, the atomic operation is a function of its own.
  if (opcode() == "call" && is_in_lock())
    emit_fence(*this, {.order = {.scope = Scope::device, .acquires = true}});
}

// The user wants to hear of their own lines. A library's count only where there are none.
void Decoder::locate() {
  const auto& files = symbol_.file->unit.files;
  Location outermost{{}, statement_->ptx_line};
  std::vector<Location> own_lines;
  // The functions that nvcc itself supplies, such as the bodies of atomicAdd, have no lines.
  in_library_ = written_by_library_ = body_.positions.empty() && !files.empty();
  for (auto index = statement_->position; index; index = body_.positions[*index].inlined_at) {
    const ptx::Position& position = body_.positions[*index];
    const auto file = files.find(position.file);
    if (file == files.end()) continue;
    outermost = {file->second, position.line, {}, &symbol_, position.function};
    const auto [known, is_new] = library_files_.try_emplace(position.file);
    if (is_new) known->second = is_library_file(file->second);
    if (!known->second) own_lines.push_back(outermost);
    in_library_ = own_lines.empty();
    written_by_library_ = written_by_library_ || in_library_;
  }
  location_ = kernel_.intern(own_lines.empty() ? outermost : own_lines.back());
  for (std::size_t i = own_lines.size(); i-- > 1;) {
    location_ = kernel_.within(kernel_.intern(own_lines[i - 1]), location_);
  }
}

std::span<const ptx::Statement> Decoder::companions() const {
  constexpr std::ptrdiff_t reach = 3;
  const auto belongs = [&](const ptx::Statement* other) {
    return other->position == statement_->position && std::abs(other - statement_) <= reach;
  };
  const ptx::Statement* first = statement_;
  const ptx::Statement* end = statement_;
  while (first != body_.statements.data() && belongs(first - 1)) --first;
  while (end != std::to_address(body_.statements.end()) && belongs(end)) ++end;
  return {first, end};
}

void Decoder::refuse(const std::string& why) { throw ptx::Error(why); }

bool Decoder::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::optional<unsigned> Decoder::take_any(std::initializer_list<std::string_view> modifiers) {
  for (const std::string_view& modifier : modifiers) {
    if (take(modifier)) return &modifier - modifiers.begin();
  }
  return std::nullopt;
}

unsigned Decoder::take_one(std::initializer_list<std::string_view> modifiers) {
  const auto index = take_any(modifiers);
  if (!index) refuse();
  return *index;
}

void Decoder::take_prefixed(std::string_view prefix) {
  std::erase_if(modifiers_, [&](std::string_view word) { return word.starts_with(prefix); });
}

std::optional<Type> Decoder::peek_type() const {
  for (const std::string_view modifier : modifiers_) {
    if (const auto type = ptx::type_named(modifier)) return type;
  }
  return std::nullopt;
}

Type Decoder::take_type() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto type = ptx::type_named(modifier)) {
      take(modifier);
      return *type;
    }
  }
  refuse("its type is not supported");
}

Space Decoder::take_space() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto space = ptx::space_named(modifier)) {
      take(modifier);
      return *space;
    }
  }
  return Space::generic;
}

const ptx::Label& Decoder::find_label(std::string_view name) const {
  for (std::uint32_t scope = statement_->scope;; scope = body_.enclosing[scope]) {
    if (const auto label = labels_.find({scope, name}); label != labels_.end())
      return *label->second;
    if (scope == 0) refuse(text("there is no label ", name));
  }
}

std::uint32_t Decoder::label(std::string_view name) { return find_label(name).statement; }

std::uint32_t Decoder::jump_table(std::string_view name) {
  std::vector<std::uint32_t> targets;
  for (const std::string_view target : find_label(name).targets) targets.push_back(label(target));
  if (targets.empty()) refuse(text(name, " is no table of targets"));
  function_.jump_tables.push_back(std::move(targets));
  return function_.jump_tables.size() - 1;
}

std::uint32_t Decoder::new_mark() {
  draft_.marks.push_back(function_.code.size());
  return draft_.marks.size() - 1;
}

Instruction& Decoder::emit(Handler run, Taint taint, std::initializer_list<Operand> destinations,
                           std::initializer_list<Operand> sources) {
  Instruction& instruction = function_.code.emplace_back();
  instruction.run = run;
  instruction.taint = taint;
  instruction.destination_count = destinations.size();
  instruction.source_count = sources.size();
  std::ranges::copy(destinations, instruction.destinations.begin());
  std::ranges::copy(sources, instruction.sources.begin());
  instruction.location = location_;
  instruction.in_library = in_library_;
  instruction.written_by_library = written_by_library_;
  if (statement_ != nullptr) instruction.text = statement_->text;
  return instruction;
}

Instruction& Decoder::emit(Flow flow, std::initializer_list<Operand> sources) {
  Instruction& instruction = emit(nullptr, Taint::handled, {}, sources);
  instruction.flow = flow;
  return instruction;
}

void Decoder::emit_guard(std::uint32_t if_true, std::uint32_t if_false) {
  ptx::Operand guard = *statement_->guard;
  if (std::exchange(guard.negated, false)) std::swap(if_true, if_false);
  Instruction& branch = emit(Flow::branch, {source(guard, pred)});
  branch.target = if_true;
  branch.otherwise = if_false;
}

void Decoder::emit_branch(std::uint32_t target) {
  if (statement_->guard) return emit_guard(target, statement_ - body_.statements.data() + 1);
  Instruction& branch = emit(Flow::branch);
  branch.target = branch.otherwise = target;
}

}  // namespace warpcheck::sim
