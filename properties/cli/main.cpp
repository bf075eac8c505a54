// Alone in its file, so that the linker takes it only for a program with no main of its own.

#include <warpcheck/check.hpp>

int main(int argc, char** argv) { return warpcheck::command_line(argc, argv); }
