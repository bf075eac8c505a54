// A target of the parent that has nothing to do with warpcheck.

int main() {}
