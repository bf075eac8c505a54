#include "interpreter/decoder.hpp"
namespace warpcheck::sim {
bool decode_async(Decoder&) { return false; }
}  // namespace warpcheck::sim
