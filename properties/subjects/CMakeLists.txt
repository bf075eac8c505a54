warpcheck_add_module(shipped SOURCES shipped.cpp LIBRARIES warpcheck::kernels)
warpcheck_add_module(cusparse SOURCES cusparse.cpp LIBRARIES warpcheck::kernels_cusparse)
