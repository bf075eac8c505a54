// Times read_matrix on generated files of growing size, or on the files given as arguments.

#include <sys/resource.h>

#include <cstdio>
#include <ctime>
#include <random>

#include "formats/matrix_market.hpp"
#include "scratch_file.hpp"

namespace {

/// Ten entries a row on average, in random order, with 17 digits each.
void generate(const std::filesystem::path& file, long entries) {
  const long rows = entries / 10;
  std::ofstream out(file);
  out.precision(17);
  out << warpcheck::formats::general_banner << rows << ' ' << rows << ' ' << entries << '\n';
  std::mt19937_64 random;
  std::uniform_int_distribution<long> index(1, rows);
  std::uniform_real_distribution<double> value(-1, 1);
  for (long k = 0; k < entries; ++k) {
    out << index(random) << ' ' << index(random) << ' ' << value(random) << '\n';
  }
}

void measure(const std::filesystem::path& file) {
  const std::clock_t start = std::clock();
  const auto matrix = warpcheck::formats::read_matrix(file, std::nullopt);
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%zu values from %.0f MB: %.2f CPU seconds, peak memory %ld MiB\n",
              matrix.values.size(), static_cast<double>(std::filesystem::file_size(file)) / 1e6,
              seconds, usage.ru_maxrss / 1024);
}

}  // namespace

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) measure(argv[i]);
  if (argc > 1) return 0;
  for (const long entries : {1'000'000, 10'000'000}) {
    const warpcheck::formats::ScratchFile file;
    generate(file.path(), entries);
    measure(file.path());
  }
}
