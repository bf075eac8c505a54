#include "forms.hpp"

#include <map>

namespace warpcheck::test {
namespace {

/// Expands each `<x|y|z>` in turn. A pattern's `#` is the width of its last type, at least 16, `$`
/// that of its first, and `?` among the domains is the domain of its last type.
class Catalogue {
 public:
  void add(const std::string& pattern, const std::string& domains, Tolerance tolerance = {}) {
    const auto open = pattern.find('<');
    if (open == std::string::npos) return finish({pattern, domains, tolerance});
    const auto close = pattern.find('>', open);
    for (auto first = open + 1; first <= close;) {
      const auto end = pattern.find_first_of("|>", first);
      add(pattern.substr(0, open) + pattern.substr(first, end - first) + pattern.substr(close + 1),
          domains, tolerance);
      first = end + 1;
    }
  }

  std::vector<Form> forms;

 private:
  void finish(Form form) {
    static const std::map<std::string, std::pair<std::string, char>> types = {
        {"pred", {"p", 'i'}}, {"f16", {"16", 'h'}},   {"bf16", {"16", 'b'}},
        {"f32", {"32", 'f'}}, {"f16x2", {"32", 'h'}}, {"bf16x2", {"32", 'b'}},
        {"f64", {"64", 'd'}}, {"s16x2", {"32", 'i'}}, {"u16x2", {"32", 'i'}}};
    std::vector<std::pair<std::string, char>> found;
    const std::string opcode = form.text.substr(0, form.text.find(' ')) + '.';
    for (auto dot = opcode.find('.'); dot + 1 < opcode.size(); dot = opcode.find('.', dot + 1)) {
      const std::string word = opcode.substr(dot + 1, opcode.find('.', dot + 1) - dot - 1);
      const std::string bits = word.substr(1);
      if (types.contains(word)) {
        found.push_back(types.at(word));
      } else if (bits == "8" || bits == "16" || bits == "32" || bits == "64") {
        found.emplace_back(bits == "8" ? "16" : bits, 'i');
      }
    }
    std::string text;
    for (const char c : form.text) {
      text += c == '#' ? found.back().first : c == '$' ? found.front().first : std::string(1, c);
    }
    form.text = text;
    for (char& domain : form.domains) domain = domain == '?' ? found.back().second : domain;
    forms.push_back(form);
  }
};

const std::string integers = "<u16|s16|u32|s32|u64|s64>";
const std::string all_integers = "<u8|s8|u16|s16|u32|s32|u64|s64>";
const std::string roundings = "<rn|rz|rm|rp>";
const std::string one = " %d#, %a#;";
const std::string two = " %d#, %a#, %b#;";
const std::string three = " %d#, %a#, %b#, %c#;";

void add_integer_forms(Catalogue& c) {
  c.add("<add|sub|mul.lo|mul.hi|div|rem|min|max>." + integers + two, "ii");
  c.add("<div|rem>." + integers + two, "in");
  c.add("<mad.lo|mad.hi|sad>." + integers + three, "iii");
  c.add("<neg|abs>.<s16|s32|s64>" + one, "i");
  c.add("<add.sat|sub.sat|min.relu|max.relu>.s32" + two, "ii");
  c.add("<add|min|max>.<s16x2|u16x2>" + two, "ii");
  c.add("<min|max>.relu.s16x2" + two, "ii");
  c.add("mul.wide.<u16|s16> %d32, %a16, %b16;", "ii");
  c.add("mul.wide.<u32|s32> %d64, %a32, %b32;", "ii");
  c.add("mad.wide.<u16|s16> %d32, %a16, %b16, %c32;", "iii");
  c.add("mad.wide.<u32|s32> %d64, %a32, %b32, %c64;", "iii");
  c.add("mul24.<lo|hi>.<u32|s32>" + two, "ii");
  c.add("mad24.<lo|hi>.<u32|s32>" + three, "iii");
  c.add("<mad|mad24>.hi.sat.s32" + three, "iii");
  c.add("<dp4a|dp2a.lo|dp2a.hi>.<u32|s32>.<u32|s32>" + three, "iii");
  c.add("add.cc.<u32|s32|u64|s64> %e#, %a#, %b#; addc.cc.u# %e#, %b#, %c#; addc.u# %d#, %e#, %a#;",
        "iii");
  c.add("sub.cc.<u32|s32|u64|s64> %e#, %a#, %b#; subc.cc.u# %e#, %b#, %c#; subc.u# %d#, %e#, %a#;",
        "iii");
  c.add(
      "mad.<lo|hi>.cc.<u32|s32|u64> %e#, %a#, %b#, %c#; madc.<lo|hi>.cc.u# %e#, %a#, %c#, %e#; "
      "addc.u# %d#, %e#, 0;",
      "iii");
  c.add("<vadd|vsub|vabsdiff|vmin|vmax|vavrg><2|4>.<u32.u32.u32|s32.s32.s32><|.sat|.add>" + three,
        "iii");
}

void add_bit_forms(Catalogue& c) {
  c.add("<and|or|xor>.<pred|b16|b32|b64>" + two, "ii");
  c.add("<not|mov>.<pred|b16|b32|b64>" + one, "i");
  c.add("cnot.<b16|b32|b64>" + one, "i");
  c.add("shl.<b16|b32|b64> %d#, %a#, %b32;", "in");
  c.add("shr.<b16|b32|b64|u16|s16|u32|s32|u64|s64> %d#, %a#, %b32;", "in");
  c.add("<popc|clz>.<b32|b64> %d32, %a#;", "i");
  c.add("brev.<b32|b64>" + one, "i");
  c.add("bfind<|.shiftamt>.<u32|s32|u64|s64> %d32, %a#;", "i");
  c.add("and.b32 %b32, %b32, 31; fns.b32" + three, "inn");
  c.add("bfe.<u32|s32|u64|s64> %d#, %a#, %b32, %c32;", "inn");
  c.add("bfi.<b32|b64> %d#, %a#, %b#, %c32, %e32;", "iinn");
  c.add("bmsk.<clamp|wrap>.b32" + two, "nn");
  c.add("szext.<clamp|wrap>.<u32|s32>" + two, "in");
  c.add("shf.<l|r>.<clamp|wrap>.b32" + three, "iin");
  c.add("prmt.b32<|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16>" + three, "iii");
  c.add("lop3.b32 %d32, %a32, %b32, %c32, <0x1b|0x96|0xca|0xe8>;", "iii");
  c.add("selp.<b16|b32|b64|f32|f64> %d#, %a#, %b#, %cp;", "??i");
  c.add("slct.<b32|b64>.<s32|f32> %d$, %a$, %b$, %c32;", "ii?");
  c.add("slct.ftz.b32.f32" + three, "iif");
  c.add("mov.b32 %d32, {%a16, %b16};", "ii");
  c.add("mov.b64 %d64, <{%a32, %b32}|{%a16, %b16, %c16, %e16}>;", "iiii");
  c.add("mov.b64 <{%d32, %e32}|{%e32, %d32}|{%a16, %b16, %d16, %e16}>, %a64;", "i");
  c.add(
      "mov.u32 %d32, %<laneid|lanemask_eq|lanemask_lt|lanemask_le|lanemask_gt|lanemask_ge|tid.x|"
      "ntid.x|ctaid.x|nctaid.x|tid.y|ntid.z>;",
      "");
}

void add_floating_forms(Catalogue& c) {
  c.add("<add|sub|mul>." + roundings + "<.f32|.ftz.f32|.sat.f32|.f64>" + two, "??");
  c.add("<add|sub|mul>.<f32|f64>" + two, "??");
  c.add("<fma|mad>." + roundings + "<.f32|.ftz.f32|.sat.f32|.f64>" + three, "???");
  c.add("div." + roundings + "<.f32|.ftz.f32|.f64>" + two, "??");
  c.add("<rcp|sqrt>." + roundings + "<.f32|.ftz.f32|.f64>" + one, "?");
  c.add("<neg|abs><.f32|.ftz.f32|.f64>" + one, "?");
  c.add("<min|max><.f32|.ftz.f32|.NaN.f32|.f64>" + two, "??");
  c.add("copysign.<f32|f64>" + two, "??");
  c.add("testp.<finite|infinite|number|notanumber|normal|subnormal>.<f32|f64> %dp, %a#;", "?");

  const std::string halves = "<f16|f16x2|bf16|bf16x2>";
  c.add("<add|sub|mul|min|max|min.NaN|max.NaN>." + halves + two, "??");
  c.add("<add|sub|mul>.<ftz|sat>.<f16|f16x2>" + two, "??");
  c.add("fma.rn<|.relu>." + halves + three, "???");
  c.add("fma.rn.<ftz|sat>.<f16|f16x2>" + three, "???");
  c.add("<neg|abs>." + halves + one, "?");
}

// The bounds are those of the PTX manual.
void add_approximate_forms(Catalogue& c) {
  constexpr double least = 0x1p-149;
  c.add("<rcp|sqrt>.approx<|.ftz>.f32" + one, "f", {0x1p-23, least});
  c.add("<rsqrt|ex2>.approx<|.ftz>.f32" + one, "f", {0x1p-22, 2 * least});
  c.add("div.<approx|full><|.ftz>.f32" + two, "ff", {0x1p-22, 2 * least});
  c.add("<sin|cos>.approx<|.ftz>.f32" + one, "a", {0, 0x1.7p-21});
  c.add("lg2.approx<|.ftz>.f32" + one, "f", {0x1p-22, 0x1p-22});
  c.add("tanh.approx.f32" + one, "f", {0x1p-11, 0});
  c.add("<rcp|rsqrt>.approx.ftz.f64" + one, "d", {0x1p-19, 0});
  c.add("rsqrt.approx.f64" + one, "d", {0x1p-51, 0});
  c.add("<ex2|tanh>.approx.f16" + one, "h", {0x1.2p-10, 0x1p-24});
  c.add("<ex2.approx.ftz|tanh.approx>.bf16" + one, "b", {0x1p-7, 0});
}

void add_comparison_forms(Catalogue& c) {
  const std::string real = "<eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan>";
  c.add("setp.<eq|ne|lt|le|gt|ge>." + integers + " %dp, %a#, %b#;", "ii");
  c.add("setp.<lo|ls|hi|hs>.<u16|u32|u64> %dp, %a#, %b#;", "ii");
  c.add("setp.<eq|ne>.<b16|b32|b64> %dp, %a#, %b#;", "ii");
  c.add("setp." + real + "<.f32|.ftz.f32|.f64|.f16|.bf16> %dp, %a#, %b#;", "??");
  c.add("setp.lt.<and|or|xor>.<s32|f32|f16x2> %dp|%q, %a#, %b#, <%cp|!%cp>;", "??i");
  c.add("set.<lt|eq>.<u32|s32|f32>.<s32|u64|f32|f64> %d32, %a#, %b#;", "??");
  c.add(
      "set.<lt|neu>.<f16.f16|u32.f16|u16.f16|f16x2.f16x2|u32.f16x2|bf16x2.bf16x2|u32.bf16|f16.f32>"
      " %d$, %a#, %b#;",
      "??");
}

void add_conversion_forms(Catalogue& c) {
  const std::string operands = " %d$, %a#;";
  const std::string whole = "<rni|rzi|rmi|rpi>";
  c.add("cvt." + all_integers + "." + all_integers + operands, "i");
  c.add("cvt.sat.<u8|s8|u16|s16>.<u32|s32|u64|s64>" + operands, "i");
  c.add("cvt.sat.<u32.s32|s32.u32|u32.s64|s32.s64|u32.u64|s32.u64|u64.s64|s64.u64|u64.s32>" +
            operands,
        "i");
  c.add("cvt.<s64.s32|s64.s8|u64.u16|s32.s16> %d64, %a64;", "i");
  c.add("cvt." + roundings + ".<f16|f32|f64>." + all_integers + operands, "i");
  c.add("cvt." + roundings + ".bf16." + integers + operands, "i");
  c.add("cvt." + whole + "." + all_integers + ".<f16|f32|f64>" + operands, "?");
  c.add("cvt." + whole + "." + integers + ".bf16" + operands, "?");
  c.add("cvt." + whole + ".ftz.<s32|u64|f32>.f32" + operands, "f");
  c.add("cvt." + whole + ".<f16.f16|f32.f32|f64.f64|bf16.bf16>" + operands, "?");
  c.add("cvt." + roundings + ".<f32.f64|ftz.f32.f64|f16.f32|f16.f64|bf16.f32|bf16.f64>" + operands,
        "?");
  c.add("cvt.<f64.f32|ftz.f64.f32|f32.f16|f64.f16|f32.bf16|f64.bf16|ftz.f32.f32>" + operands, "?");
  c.add("cvt.<sat.f32.f32|sat.f64.f64|rn.sat.f32.f64|rn.sat.f32.s32>" + operands, "?");
  c.add("cvt.<rn|rz><.relu|.satfinite>.<f16|bf16>.f32" + operands, "f");
  c.add("cvt.<rn|rz><|.relu>.<f16x2|bf16x2>.f32 %d32, %a32, %b32;", "ff");
}

void add_forms_in_space(Catalogue& c, const std::string& space) {
  const std::string cell = "[%" + space + "]";
  c.add("ld." + space + ".<u8|s8|u16|s16|u32|s32> <%d#|%d64>, " + cell + ";", "i");
  c.add("ld." + space + ".<u64|s64|f32|f64> %d#, " + cell + ";", "?");
  c.add("st." + space + ".<u8|u16|u32|u64|f32|f64> " + cell + ", %b#;", "??");
  c.add("ld." + space + ".<v2.u32|v2.s16|v2.u8> {%e#, %d#}, " + cell + ";", "i");
  c.add("st." + space + ".<v4.u16|v4.u8> " + cell + ", {%b16, %c16, %e16, %a16};", "iiii");
  if (space == "local") return;
  const std::string operations =
      ".<add.u32|add.s32|add.u64|add.f32|add.f64|add.noftz.f16|add.noftz.bf16|"
      "inc.u32|dec.u32|min.u32|min.s32|min.u64|min.s64|max.u32|max.s32|max.u64|"
      "max.s64|and.b32|and.b64|or.b32|or.b64|xor.b32|xor.b64> ";
  c.add("atom." + space + operations + "%d#, " + cell + ", %b#;", "??");
  c.add("red." + space + operations + cell + ", %b#;", "??");

  // The pair is loaded anew: if it was cut from a 64-bit register, ptxas 13.0 takes its upper half
  // from that register's upper word in the loop that it makes for shared memory.
  const std::string load = space == "shared" ? "ld.volatile.global.u32 %b32, [%in+8]; " : "";
  const auto add_pairs = [&](const char* pair, const char* domains) {
    c.add(load + "atom." + space + ".add.noftz." + pair + "%d32, " + cell + ", %b32;", domains);
    c.add(load + "red." + space + ".add.noftz." + pair + cell + ", %b32;", domains);
  };
  add_pairs("f16x2 ", "hh");
  add_pairs("bf16x2 ", "bb");
  c.add("atom." + space + ".exch.<b32|b64> %d#, " + cell + ", %b#;", "ii");
  c.add("atom." + space + ".cas.<b16|b32|b64> %d#, " + cell + ", %b#, %c#;", "iii");
}

void add_memory_forms(Catalogue& c) {
  for (const char* space : {"global", "shared", "local"}) add_forms_in_space(c, space);
}

void add_warp_forms(Catalogue& c) {
  c.add(
      "shfl.sync.<up|down|bfly|idx>.b32 %d32|%q, %a32, %b32, <%c32|0|31|0x101f|0x1800|0x181f>, -1;",
      "ini");
  c.add("vote.sync.<all|any|uni>.pred %dp, <%ap|!%ap>, -1;", "i");
  c.add("vote.sync.ballot.b32 %d32, <%ap|!%ap>, -1;", "i");
  c.add("match.any.sync.<b32|b64> %d32, %a#, -1;", "n");
  c.add("match.all.sync.<b32|b64> %d32|%q, %a#, -1;", "i");
  c.add(
      "redux.sync.<add.u32|add.s32|min.u32|min.s32|max.u32|max.s32|and.b32|or.b32|xor.b32>"
      " %d32, %b32, -1;",
      "ii");
  c.add("activemask.b32 %d32;", "");
  c.add("elect.sync %d32|%q, -1;", "");
  c.add("bar.red.popc.u32 %d32, 0, <%ap|!%ap>;", "i");
  c.add("barrier.red.<and|or>.pred %dp, 1, 32, %ap;", "i");
}

}  // namespace

std::vector<Form> all_forms() {
  Catalogue catalogue;
  for (const auto add :
       {add_integer_forms, add_bit_forms, add_floating_forms, add_approximate_forms,
        add_comparison_forms, add_conversion_forms, add_memory_forms, add_warp_forms}) {
    add(catalogue);
  }
  return catalogue.forms;
}

}  // namespace warpcheck::test
