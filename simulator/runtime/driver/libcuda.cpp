// All of the library that stands in for libcuda. Its functions are the simulator's.
#include "runtime/slots.hpp"

asm(
#include "driver_functions.inc"
);
