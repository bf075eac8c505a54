// A target of the parent that has nothing to do with warpcheck.
static_assert(__cplusplus == 201703L);

int main() {}
