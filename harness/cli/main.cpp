#include <warpcheck/check.hpp>

int main(int argc, char** argv) { return warpcheck::command_line(argc, argv); }
