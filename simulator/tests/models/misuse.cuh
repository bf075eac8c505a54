// The mistakes that callers of cuSPARSE and cuBLAS make.
#pragma once

#include "products.cuh"
#include "solvers.cuh"

SCENARIO(array_too_short, finds("out-of-bounds")) {
  mentions("vecY needs 24 bytes");
  mentions("in cusparseSpMV, called at");
  const Vector<double> x{1, 2, 3}, y(3 - faulty, 3);
  Spmv<double>{Sparse(), Matrix<>().id, x, y}.run();
}

SCENARIO(increment_runs_off_the_end, finds("out-of-bounds")) {
  mentions("x needs 40 bytes");
  const Array<double> x{1, 2, 3, 4};
  double norm = 0;
  OK(cublasDnrm2(Blas(), 3, x, 1 + faulty, &norm));
}

SCENARIO(array_in_host_memory, finds("memory-kind")) {
  mentions("x needs 16 bytes");
  const std::vector<double> on_host{1, 2};
  const Array<double> x{1, 2}, y{0, 0};
  OK(cublasDcopy(Blas(), 2, faulty ? on_host.data() : x.get(), 1, y, 1));
}

SCENARIO(column_out_of_range, finds("misuse")) {
  mentions("index 6 of matrix A is 3, but must be from 0 to 2");
  const Vector<double> x{1, 2, 3}, y(3, 3);
  Spmv<double>{Sparse(), Matrix<>(2 + faulty).id, x, y}.run();
}

SCENARIO(offsets_of_another_base, finds("misuse")) {
  mentions("offsets 1 and 2 of matrix A are 2 and 4, but must ascend from 0 to 3");
  const Array<int> row_ptr{1, 2, 4}, row_ind(size_t{3});
  OK(cusparseXcsr2coo(Sparse(), row_ptr, 3, 2, row_ind, faulty ? from_0 : CUSPARSE_INDEX_BASE_ONE));
}

SCENARIO(offsets_end_before_the_last_entry, finds("misuse")) {
  mentions("must ascend from 0 to 7");
  const Matrix<> a;
  const Vector<double> x{1, 2, 3}, y(3, 3);
  const int end = 7 - faulty;
  CHECK(cudaMemcpy(a.row_ptr.get() + 3, &end, sizeof end, cudaMemcpyHostToDevice));
  Spmv<double>{Sparse(), a.id, x, y}.run();
}

SCENARIO(product_in_place, finds("misuse")) {
  mentions("vecX and vecY are the same array");
  const Vector<double> x{1, 2, 3}, y(3, 3);
  Spmv<double>{Sparse(), Matrix<>().id, x, faulty ? x : y}.run();
}

SCENARIO(undefined_input, finds("uninitialized")) {
  mentions("in the argument vecY");
  const Vector<double> x{1, 2, 3}, y(3, 3);
  Spmv<double>{Sparse(), Matrix<>().id, x, y, 1, faulty ? 1.0 : 0.0}.run();
}

SCENARIO(scalar_on_the_device, finds("memory-kind")) {
  mentions("pointer mode, HOST,");
  const Blas blas;
  const Array<double> alpha{2}, x{1, 2};
  if (!faulty) OK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  OK(cublasDscal(blas, 2, alpha, x, 1));
  EXPECT(x.holds({2, 4}));
}

SCENARIO(result_on_the_host, finds("memory-kind")) {
  mentions("result needs 8 bytes");
  const Blas blas;
  const Array<double> x{1, 2};
  double result = 0;
  if (faulty) OK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  OK(cublasDdot(blas, 2, x, 1, x, 1, &result));
  EXPECT(result == 5);
}

SCENARIO(workspace_too_short, finds("out-of-bounds")) {
  mentions("externalBuffer needs");
  const Sparse sparse;
  const Matrix<> a;
  const Vector<double> x{1, 2, 3}, y(3, 3);
  const Spmv<double> spmv{sparse, a.id, x, y};
  OK(spmv.call(cusparseSpMV, Bytes(spmv.bytes() - faulty).get()));
}

/// The lower triangle's solve for x = (1, 2, 3).
struct LowerSolve {
  void expect_solved() const {
    OK(spsv.call(cusparseSpSV_solve));
    EXPECT(x.holds({1, 2, 3}));
  }

  Sparse sparse;
  Matrix<> a;
  Vector<double> rhs{2, 14, 36};
  Vector<double> x = Vector<double>(3, 3);
  Spsv<double> spsv{sparse, a.id, rhs, x};
};

SCENARIO(workspace_freed_before_the_solve, finds("use-after-free")) {
  mentions("the externalBuffer of the analysis");
  const LowerSolve lower;
  auto buffer = std::make_unique<Bytes>(lower.spsv.bytes());
  OK(lower.spsv.call(cusparseSpSV_analysis, buffer->get()));
  if (faulty) buffer.reset();
  lower.expect_solved();
}

SCENARIO(workspace_shared_by_two_analyses, finds("misuse")) {
  mentions("give each analysis a buffer of its own");
  const LowerSolve one, other;
  const Bytes first(one.spsv.bytes()), second(other.spsv.bytes());
  OK(one.spsv.call(cusparseSpSV_analysis, first.get()));
  OK(other.spsv.call(cusparseSpSV_analysis, faulty ? first.get() : second.get()));
  one.expect_solved();
}

SCENARIO(preprocessed_workspace_used_as_scratch, finds("misuse")) {
  const Sparse sparse;
  const Matrix<> a, b;
  const Vector<double> x{1, 2, 3}, y(3, 3);
  const Spmv<double> of_a{sparse, a.id, x, y}, of_b{sparse, b.id, x, y};
  const Bytes own(of_a.bytes()), scratch(of_b.bytes());
  OK(of_a.call(cusparseSpMV_preprocess, own.get()));
  OK(of_b.call(cusparseSpMV, faulty ? own.get() : scratch.get()));
  OK(of_a.call(cusparseSpMV, own.get()));
  EXPECT(y.holds({4, 23, 36}));
}

SCENARIO(solve_with_no_analysis, finds("misuse")) {
  mentions("spsvDescr has had no analysis");
  const LowerSolve lower;
  const Bytes buffer(lower.spsv.bytes());
  if (!faulty) OK(lower.spsv.call(cusparseSpSV_analysis, buffer.get()));
  lower.expect_solved();
}

SCENARIO(values_change_after_the_analysis, finds("misuse")) {
  mentions("cusparseSpSV_updateMatrix");
  const LowerSolve lower;
  const Bytes buffer(lower.spsv.bytes());
  const Array<double> wanted(lower.a.values.values()), diagonal{2, 5, 8};
  const double two = 2;
  OK(cublasDscal(Blas(), 7, &two, lower.a.values, 1));
  OK(lower.spsv.call(cusparseSpSV_analysis, buffer.get()));
  CHECK(cudaMemcpy(lower.a.values, wanted, 7 * sizeof(double), cudaMemcpyDeviceToDevice));
  if (!faulty)
    OK(cusparseSpSV_updateMatrix(lower.sparse, lower.spsv.solver, lower.a.values,
                                 CUSPARSE_SPSV_UPDATE_GENERAL));
  lower.expect_solved();
  OK(cusparseSpSV_updateMatrix(lower.sparse, lower.spsv.solver, diagonal,
                               CUSPARSE_SPSV_UPDATE_DIAGONAL));
  lower.expect_solved();
}

SCENARIO(product_copied_before_it_is_computed, finds("misuse")) {
  const Spgemm<double> square;
  const auto first = square.with_buffer(cusparseSpGEMM_workEstimation);
  if (faulty) square.call(cusparseSpGEMM_copy);
}

SCENARIO(factors_with_unsorted_columns, finds("misuse")) {
  mentions("the columns of row 0 of matrix A do not ascend");
  const Spgemm<double> square;
  const int columns[] = {faulty, !faulty};
  CHECK(cudaMemcpy(square.a.col_ind, columns, sizeof columns, cudaMemcpyHostToDevice));
  square.with_buffer(cusparseSpGEMM_workEstimation);
}

SCENARIO(result_used_from_another_stream, finds("stream-race")) {
  mentions("written by cublasDcopy_v2, as y, on non-blocking stream");
  const Blas blas;
  const Array<double> x{1, 2}, y{0, 0};
  cudaStream_t stream = nullptr;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cublasSetStream(blas, stream));
  OK(cublasDcopy(blas, 2, x, 1, y, 1));
  if (!faulty) CHECK(cudaStreamSynchronize(stream));
  double last = 0;
  CHECK(cudaMemcpy(&last, y.get() + 1, sizeof last, cudaMemcpyDeviceToHost));
  EXPECT(last == 2);
}

SCENARIO(captured_routine_runs_with_its_graph, finds("use-after-free")) {
  mentions("in cublasDscal_v2");
  const Blas blas;
  auto x = std::make_unique<Doubles>(2, 1.0);
  const double three = 3;
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  CHECK(cudaStreamCreate(&stream));
  OK(cublasSetStream(blas, stream));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cublasDscal(blas, 2, &three, *x, 1));
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&ready, graph));
  if (faulty) x.reset();
  for (int i = 0; i < 2; ++i) CHECK(cudaGraphLaunch(ready, stream));
  EXPECT(faulty || x->at(1) == 9);
}

SCENARIO(descriptor_used_after_its_end, finds("misuse")) {
  mentions("matA has been destroyed");
  const Sparse sparse;
  const Vector<double> x{1, 2, 3}, y(3, 3);
  auto a = std::make_unique<Matrix<>>();
  const Spmv<double> spmv{sparse, a->id, x, y};
  if (faulty) a.reset();
  spmv.run();
}

SCENARIO(routine_with_no_model, finds("unsupported")) {
  mentions("cublasDrot_v2, of which the simulator has no model");
  const Blas blas;
  const Array<double> x{1}, y{2};
  const double one = 1;
  if (faulty) OK(cublasDrot(blas, 1, x, 1, y, 1, &one, &one));
}

SCENARIO(type_with_no_model, finds("unsupported")) {
  mentions("the model of cusparseCreateDnVec lacks every type but float and double");
  const Array<double> x{1, 2};
  Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec> vector;
  OK(cusparseCreateDnVec(&vector.handle, 1, x, faulty ? CUDA_C_64F : CUDA_R_64F));
}
