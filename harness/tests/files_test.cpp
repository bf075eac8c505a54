#include "cases/files.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "cli/keep.hpp"
#include "formats/input_error.hpp"
#include "workspace.hpp"

namespace warpcheck {
namespace {

namespace fs = std::filesystem;

/// A folder that anyone may write to, and a user who is not root, as root can read every file.
class SharedFolder : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    fs::permissions(folder, fs::perms::all);
    constexpr uid_t nobody = 65534;
    if (user_ == 0 && (::seteuid(nobody) != 0 || ::euidaccess(folder.c_str(), W_OK) != 0))
      GTEST_SKIP() << "no user but root can write to " << folder;
  }

  void TearDown() override {
    EXPECT_EQ(::seteuid(user_), 0);
    Workspace::TearDown();
  }

 private:
  uid_t user_ = ::geteuid();
};

TEST_F(SharedFolder, ACaseIsSavedBesideOneThatCannotBeRead) {
  write("spmv-1.json", "hers");
  fs::permissions(folder / "spmv-1.json", fs::perms::none);
  EXPECT_EQ(save_numbered(folder, "spmv", "mine"), std::pair(folder / "spmv-2.json", true));
  EXPECT_EQ(read("spmv-2.json"), "mine");
}

TEST_F(SharedFolder, KeepSaysThatACaseInItsWayCannotBeRead) {
  write("failure.json", R"({"format": 1, "cases": [{"operation": "spmv", "n_var": 1,
    "row_ptr": [0, 1], "col_ind": [0], "values": [7], "x": [2]}]})");
  const KeepOptions options{.failure = folder / "failure.json", .name = "one", .into = folder};
  fs::permissions(keep(options), fs::perms::none);
  EXPECT_THAT([&] { keep(options); }, testing::ThrowsMessage<InputError>(
                                          testing::HasSubstr("case.json: Permission denied")));
}

}  // namespace
}  // namespace warpcheck
