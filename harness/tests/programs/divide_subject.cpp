#include <warpcheck/warpcheck.hpp>

void launch_divide(int batch, const float* diag, const float* rhs, float* x);

const auto divide = warpcheck::tridiagonal<float>("divide").sizes(1, 1).run(
    [](const auto& a) { launch_divide(a.batch, a.diag, a.rhs, a.x); });
