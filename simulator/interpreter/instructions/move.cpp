// mov, selp, slct, the conversions of addresses, and special registers.
#include "interpreter/card.hpp"
#include "interpreter/instructions/lanewise.hpp"
#include "interpreter/launch.hpp"
#include "interpreter/windows.hpp"

namespace warpcheck::sim {
namespace {

template <class To, class From>
To resize(From value) {
  return static_cast<To>(value);
}

template <class T>
T select(T if_true, T if_false, u32 predicate) {
  const T chosen = -static_cast<T>(predicate & 1);
  return (if_true & chosen) | (if_false & ~chosen);
}

u32 logical_not(u32 predicate) { return predicate ^ 1; }
u64 add_window(u64 address, u64 window) { return address + window; }

u64 join_halves(u32 low, u32 high) { return u64{high} << 32 | low; }
u32 high_half(u64 whole) { return whole >> 32; }

u64 pack(const Instruction& instruction, const Values& parts) {
  u64 whole = 0;
  for (unsigned i = 0; i < instruction.source_count; ++i) whole |= parts[i] << i * instruction.mode;
  return whole;
}

u64 unpack(const Instruction& instruction, const Values& whole) {
  return whole[0] >> instruction.mode & low_bits(instruction.type.bits);
}

u64 is_in_window(const Instruction& /*instruction*/, const Values& v) {
  return window_of(v[0]) == v[1];
}

u64 is_not_negative(const Instruction& instruction, const Values& v) {
  if (instruction.type.is_real()) return std::bit_cast<float>(static_cast<u32>(v[0])) >= 0;
  return static_cast<s32>(v[0]) >= 0;
}

void fill(Warp& warp, const Instruction& instruction, LaneMask lanes, u64 value) {
  const Operand to = instruction.destinations[0];
  if (to.is_wide()) {
    PerLane<u64> values;
    values.fill(value);
    write_lanes(warp.frame->values<u64>(to), values.data(), lanes);
  } else {
    PerLane<u32> values;
    values.fill(value);
    write_lanes(warp.frame->values<u32>(to), values.data(), lanes);
  }
}

void read_frame_address(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  fill(warp, instruction, lanes,
       frame_address(warp.frame->depth, instruction.mode != 0) + instruction.access.offset);
}

void read_kernel_parameter(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  u64 value = 0;
  std::memcpy(&value, &warp.launch->parameters[instruction.access.offset],
              instruction.type.bits / 8);
  fill(warp, instruction, lanes, extend(value, instruction.type));
}

void read_thread_index(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  write_lanes(warp.frame->values<u32>(instruction.destinations[0]),
              warp.launch->thread_indices[warp.index][instruction.mode].data(), lanes);
}

/// Time passes ever faster for a warp that keeps looking, so that a delay loop soon ends.
u64 read_clock(Warp& warp, unsigned /*axis*/) {
  warp.idle_cycles += 16 * ++warp.clock_reads;
  return warp.launch->executed + warp.idle_cycles;
}

u64 read_workspace(const Warp& warp) {
  return warp.launch->grid_workspace ? warp.launch->grid_workspace->base : 0;
}

struct UniformRegister {
  std::string_view name;
  u64 (*read)(Warp& warp, unsigned axis);
};

u64 read_block_index(Warp& warp, unsigned axis) { return warp.block->index[axis]; }
u64 read_grid_size(Warp& warp, unsigned axis) { return warp.launch->shape.grid[axis]; }
template <u64 value>
u64 always(Warp& /*warp*/, unsigned /*axis*/) {
  return value;
}

constexpr UniformRegister uniform_registers[] = {
    {"%ctaid", read_block_index},
    {"%nctaid", read_grid_size},
    {"%ntid", [](Warp& w, unsigned axis) -> u64 { return w.launch->shape.block[axis]; }},
    {"%warpid", [](Warp& w, unsigned) -> u64 { return w.index; }},
    {"%nwarpid", always<card::threads_per_multiprocessor / warp_size>},
    {"%smid", [](Warp& w, unsigned) -> u64 { return w.block->number % card::multiprocessors(); }},
    {"%nsmid", [](Warp&, unsigned) -> u64 { return card::multiprocessors(); }},
    {"%gridid", always<1>},
    {"%clock", read_clock},
    {"%clock64", read_clock},
    {"%globaltimer", read_clock},
    {"%globaltimer_lo", read_clock},
    {"%dynamic_smem_size", [](Warp& w, unsigned) { return w.launch->shape.dynamic_shared_bytes; }},
    {"%total_smem_size",
     [](Warp& w, unsigned) {
       return w.launch->shape.dynamic_shared_bytes + w.kernel().static_shared_bytes();
     }},
    {"%envreg1", [](Warp& w, unsigned) { return read_workspace(w) >> 32; }},
    {"%envreg2", [](Warp& w, unsigned) { return read_workspace(w) & UINT32_MAX; }},
    {"%clusterid", read_block_index},
    {"%nclusterid", read_grid_size},
    {"%cluster_ctaid", always<0>},
    {"%cluster_nctaid", always<1>},
    {"%cluster_ctarank", always<0>},
    {"%cluster_nctarank", always<1>},
    {"%is_explicit_cluster", always<0>},
};

void read_uniform(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  fill(warp, instruction, lanes,
       uniform_registers[instruction.mode / 4].read(warp, instruction.mode % 4));
}

constexpr std::string_view lane_registers[] = {"%laneid",      "%lanemask_eq", "%lanemask_lt",
                                               "%lanemask_le", "%lanemask_gt", "%lanemask_ge"};

void read_lane_register(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  static constexpr auto table = [] {
    std::array<PerLane<u32>, std::size(lane_registers)> rows{};
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const u32 own = lane_bit(lane);
      const u32 row[] = {lane, own, own - 1, own | (own - 1), ~(own | (own - 1)), ~(own - 1)};
      for (unsigned i = 0; i < rows.size(); ++i) rows[i][lane] = row[i];
    }
    return rows;
  }();
  write_lanes(warp.frame->values<u32>(instruction.destinations[0]), table[instruction.mode].data(),
              lanes);
}

void decode_mov(Decoder& d) {
  const Type type = d.take_type();
  const auto to = d.items(0);
  const auto from = d.items(1);
  const std::size_t parts = to.size() * from.size();
  if (parts == 1) {
    const Operand destination = d.destination(to[0], type);
    if (d.is_register(from[0].name) || !emit_special_register(d, from[0].name, destination)) {
      emit_move(d, destination, d.source(from[0], type));
    }
    return;
  }
  if ((parts != 2 && parts != 4) || std::min(to.size(), from.size()) != 1) d.refuse();
  const Type part{Type::untyped, static_cast<u8>(type.bits / parts)};
  if (part.bits < 8) d.refuse();
  if (to.size() == 1) {
    std::array<Operand, 4> sources{};
    for (std::size_t i = 0; i < parts; ++i) sources[i] = d.source(from[i], part);
    Instruction& packing = d.emit_scalar(pack, Taint::blend, d.destination(to[0], type),
                                         {sources[0], sources[1], sources[2], sources[3]});
    packing.source_count = parts;
    packing.mode = part.bits;
    if (part.bits != 32) return;
    packing.run = lanewise<join_halves>();
    packing.exact = Exact::pair;
    return;
  }
  const Operand whole = d.source(from[0], type);
  for (std::size_t i = 0; i < parts; ++i) {
    Instruction& unpacking =
        d.emit_scalar(unpack, Taint::move, d.destination(to[i], part), {whole}, part);
    unpacking.mode = i * part.bits;
    if (part.bits != 32) continue;
    unpacking.run = i == 0 ? lanewise<resize<u32, u64>>() : lanewise<high_half>();
    unpacking.exact = i == 0 ? Exact::copy : Exact::high_half;
  }
}

void emit_select(Decoder& d, Type type, Operand predicate) {
  d.emit(type.bits == 64 ? lanewise<select<u64>>() : lanewise<select<u32>>(), Taint::select,
         {d.destination(0, type)}, {d.source(1, type), d.source(2, type), predicate});
}

void decode_slct(Decoder& d) {
  const Type type = d.take_type();
  const Type tested = d.take_type();
  Operand value = d.source(3, tested);
  if (d.take("ftz")) value = emit_flush(d, value);
  const Operand predicate = d.temporary(1);
  d.emit_scalar(is_not_negative, Taint::mix, predicate, {value}, tested);
  emit_select(d, type, predicate);
}

void decode_cvta(Decoder& d) {
  const bool to_space = d.take("to");
  const Address window = window_of(d.take_space());
  const Type type = d.take_type();
  if (type.bits != 64) d.refuse();
  if (window == 0) return emit_move(d, d.destination(0, type), d.source(1, type));
  d.emit(lanewise<add_window>(), Taint::sum, {d.destination(0, type)},
         {d.source(1, type), d.constant(to_space ? -window : window, 64)})
      .points_inside = true;
}

void decode_isspacep(Decoder& d) {
  const Space space = d.take_space();
  if (space == Space::constant) d.refuse();
  const Address window = space == Space::param ? parameter_window : window_of(space);
  d.emit_scalar(is_in_window, Taint::mix, d.destination(0, pred),
                {d.source(1, b64), d.constant(window, 64)});
}

}  // namespace

void emit_move(Decoder& decoder, Operand destination, Operand source) {
  const Handler from_wide =
      destination.is_wide() ? lanewise<resize<u64, u64>>() : lanewise<resize<u32, u64>>();
  const Handler from_narrow =
      destination.is_wide() ? lanewise<resize<u64, u32>>() : lanewise<resize<u32, u32>>();
  decoder.emit(source.is_wide() ? from_wide : from_narrow, Taint::move, {destination}, {source})
      .exact = Exact::copy;
}

Operand emit_half(Decoder& decoder, Operand whole, unsigned half) {
  const Operand part = decoder.temporary(32);
  decoder.emit(half == 0 ? lanewise<resize<u32, u64>>() : lanewise<high_half>(), Taint::move,
               {part}, {whole});
  return part;
}

void emit_join(Decoder& decoder, Operand whole, Operand low, Operand high) {
  decoder.emit(lanewise<join_halves>(), Taint::blend, {whole}, {low, high});
}

Operand emit_not(Decoder& decoder, Operand predicate) {
  if (predicate.bits != 1) decoder.refuse("only a predicate can be negated");
  const Operand negated = decoder.temporary(1);
  decoder.emit(lanewise<logical_not>(), Taint::move, {negated}, {predicate});
  return negated;
}

void emit_frame_address(Decoder& decoder, Operand destination, bool parameters, u64 offset) {
  Instruction& reading =
      decoder.emit(vectorized<read_frame_address>(), Taint::mix, {destination}, {});
  reading.mode = parameters;
  reading.points_inside = true;
  reading.access.offset = offset;
}

void emit_kernel_parameter(Decoder& decoder, Operand destination, Type type, u64 offset) {
  Instruction& reading =
      decoder.emit(vectorized<read_kernel_parameter>(), Taint::mix, {destination}, {});
  reading.type = type;
  reading.access.offset = offset;
}

bool emit_special_register(Decoder& decoder, std::string_view name, Operand destination) {
  const auto emit = [&](Handler read, u32 mode) {
    decoder.emit(read, Taint::mix, {destination}, {}).mode = mode;
    return true;
  };
  if (name == "%reserved_smem_offset_1") {
    // Cooperative groups keep the state of tiles of several warps there.
    const ptx::Variable reserved{.name = "%reserved_smem",
                                 .bytes = card::reserved_shared_bytes,
                                 .alignment = card::reserved_shared_bytes};
    const Address address = decoder.kernel().place_shared(reserved, nullptr);
    emit_move(decoder, destination, decoder.constant(address, destination.bits));
    return true;
  }
  unsigned axis = 0;
  if (name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z")) {
    axis = name.back() - 'x';
    name.remove_suffix(2);
  }
  for (u32 i = 0; i < std::size(uniform_registers); ++i) {
    if (name == uniform_registers[i].name) return emit(vectorized<read_uniform>(), 4 * i + axis);
  }
  if (destination.is_wide()) return false;
  for (u32 i = 0; i < std::size(lane_registers); ++i) {
    if (name == lane_registers[i]) return emit(vectorized<read_lane_register>(), i);
  }
  return name == "%tid" && emit(vectorized<read_thread_index>(), axis);
}

bool decode_move(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "mov") {
    decode_mov(decoder);
  } else if (opcode == "selp") {
    const Type type = decoder.take_type();
    emit_select(decoder, type, decoder.source(3, pred));
  } else if (opcode == "slct") {
    decode_slct(decoder);
  } else if (opcode == "cvta") {
    decode_cvta(decoder);
  } else if (opcode == "isspacep") {
    decode_isspacep(decoder);
  } else {
    return false;
  }
  return true;
}

}  // namespace warpcheck::sim
