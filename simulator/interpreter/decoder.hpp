#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <vector>

#include "interpreter/kernel.hpp"
#include "interpreter/layout.hpp"

namespace warpcheck::sim {

/// Turns one function's statements into instructions. Each family of instructions decodes its own
/// opcodes through the members below, which throw `ptx::Error` for what cannot be simulated. Such a
/// statement stops the run only if a thread reaches it.
class Decoder {
 public:
  Decoder(Kernel& kernel, const Module::Symbol& symbol, Function& function);
  /// The code is laid out, and its registers are still virtual.
  Draft decode();

  Kernel& kernel() { return kernel_; }
  Function& function() { return function_; }
  bool in_kernel() const { return symbol_.function->is_kernel; }
  std::string_view opcode() const { return statement_->opcode; }
  const ptx::Statement& statement() const { return *statement_; }
  /// The statement and its nearest neighbours, as far as one `.loc` covers them.
  std::span<const ptx::Statement> companions() const;
  [[noreturn]] static void refuse(const std::string& why = "");

  // Modifiers. One that nobody takes makes the statement unsupported.
  bool take(std::string_view modifier);
  /// The index of the first of these that is there.
  std::optional<unsigned> take_any(std::initializer_list<std::string_view> modifiers);
  unsigned take_one(std::initializer_list<std::string_view> modifiers);
  void take_prefixed(std::string_view prefix);
  Type take_type();
  /// The first type that is left, if any.
  std::optional<Type> peek_type() const;
  Space take_space();

  // Operands.
  std::size_t operand_count() const { return statement_->operands.size(); }
  const ptx::Operand& operand(std::size_t index) const;
  /// The items of a vector, a list or a pair, or else the operand alone.
  std::span<const ptx::Operand> items(std::size_t index) const;
  /// A value that is as wide as the type.
  Operand source(const ptx::Operand& written, Type type);
  Operand source(std::size_t index, Type type) { return source(operand(index), type); }
  /// A register that is as wide as the type, or where `wider` allows it, wider.
  Operand destination(const ptx::Operand& written, Type type, bool wider = false);
  Operand destination(std::size_t index, Type type) { return destination(operand(index), type); }
  /// The base of `[base+offset]`. Sets the offset, and the space where a variable decides it.
  Operand address(const ptx::Operand& written, MemoryAccess& access);
  Operand constant(std::uint64_t value, unsigned bits);
  Operand temporary(unsigned bits);
  Operand carry_flag();
  /// Where a `.param` variable is, if the name is one. True for a kernel's own.
  std::optional<std::pair<Slice, bool>> parameter(std::string_view name) const;
  const Module::Symbol* module_symbol(std::string_view name) const;
  bool is_register(std::string_view name) const;

  // Targets. Until the code is laid out, these are the numbers of marks.
  std::uint32_t label(std::string_view name);
  std::uint32_t jump_table(std::string_view name);

  /// The reference holds until the next instruction is emitted.
  Instruction& emit(Handler run, Taint taint, std::initializer_list<Operand> destinations,
                    std::initializer_list<Operand> sources);
  Instruction& emit(Flow flow, std::initializer_list<Operand> sources = {});
  /// An instruction that calls `compute` for each active lane.
  Instruction& emit_scalar(ScalarFunction compute, Taint taint, Operand destination,
                           std::initializer_list<Operand> sources, Type type = {});
  /// Goes to `target` where the statement's guard holds.
  void emit_branch(std::uint32_t target);

 private:
  using ScopedName = std::pair<std::uint32_t, std::string_view>;

  struct Declared {
    const ptx::Variable* variable;
    std::uint64_t offset = 0;
    bool is_kernel_parameter = false;
  };

  void declare_variables();
  void separate_local_variables();
  Slice declare(const ptx::Variable& variable, std::uint64_t& used, bool is_kernel_parameter);
  const Declared* find(std::string_view name) const;
  const ptx::Label& find_label(std::string_view name) const;
  std::optional<Operand> find_register(std::string_view name);
  Operand symbol_address(const ptx::Operand& written, unsigned bits, Space* space);
  void locate();
  void decode_statement();
  void order_if_in_lock(std::span<Instruction> code);
  void emit_guard(std::uint32_t if_true, std::uint32_t if_false);
  std::uint32_t new_mark();

  Kernel& kernel_;
  const Module::Symbol& symbol_;
  Function& function_;
  ptx::Body body_;
  Draft draft_;
  std::map<ScopedName, Declared> variables_;
  std::map<ScopedName, const ptx::Label*> labels_;
  std::map<std::pair<const ptx::Variable*, std::string_view>, Operand> registers_;
  std::map<std::pair<std::uint64_t, unsigned>, Operand> constants_;
  std::optional<Operand> carry_flag_;
  std::map<std::uint64_t, bool> library_files_;

  const ptx::Statement* statement_ = nullptr;
  std::vector<std::string_view> modifiers_;
  std::uint32_t location_ = 0;
  bool in_library_ = false;
  bool written_by_library_ = false;
};

/// A header of the toolkit or the system. The user wants to hear of the line that called it.
bool is_library_file(std::string_view path);

inline constexpr Type b16{Type::untyped, 16};
inline constexpr Type b32{Type::untyped, 32};
inline constexpr Type b64{Type::untyped, 64};
inline constexpr Type pred{Type::predicate, 1};

// The families, in instructions/. Each returns false if the statement is not one of its own.
bool decode_async(Decoder& decoder);
bool decode_atomic(Decoder& decoder);
bool decode_bits(Decoder& decoder);
bool decode_compare(Decoder& decoder);
bool decode_control(Decoder& decoder);
bool decode_convert(Decoder& decoder);
bool decode_floating(Decoder& decoder);
bool decode_half(Decoder& decoder);
bool decode_integer(Decoder& decoder);
bool decode_load_store(Decoder& decoder);
bool decode_mbarrier(Decoder& decoder);
bool decode_move(Decoder& decoder);
bool decode_video(Decoder& decoder);
bool decode_warp_level(Decoder& decoder);

// What operands, and other families, need of the moves.
bool emit_special_register(Decoder& decoder, std::string_view name, Operand destination);
void emit_frame_address(Decoder& decoder, Operand destination, bool parameters,
                        std::uint64_t offset);
void emit_kernel_parameter(Decoder& decoder, Operand destination, Type type, std::uint64_t offset);
void emit_move(Decoder& decoder, Operand destination, Operand source);
/// Between 64 bits and their two halves, of which the low one is number 0.
Operand emit_half(Decoder& decoder, Operand whole, unsigned half);
void emit_join(Decoder& decoder, Operand whole, Operand low, Operand high);
Operand emit_not(Decoder& decoder, Operand predicate);

void emit_fence(Decoder& decoder, const MemoryAccess& access);

}  // namespace warpcheck::sim
