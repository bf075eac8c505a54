// One translation unit, since nvcc takes seconds to start. It is built optimized and with -G.
#undef NDEBUG
#include "bounds.cuh"
#include "cases.cuh"
#include "counters.cuh"
#include "flags.cuh"
#include "host_calls.cuh"
#include "host_memory.cuh"
#include "language.cuh"
#include "progress.cuh"
#include "races.cuh"
#include "runtime_facts.cuh"
#include "streams.cuh"
#include "undefined.cuh"
