#include "worker/registry.hpp"

namespace warpcheck {

void DeclaredSubject::with(const char* feature) { contract.features.insert(feature); }

void DeclaredSubject::limit(const char* limit_name, int64_t lo, int64_t hi) {
  contract.limits[limit_name] = {lo, hi};
  if (std::string_view(limit_name) == "block_sizes") contract.listed_block_sizes.clear();
}

void DeclaredSubject::block_sizes(const int64_t* sizes, std::size_t count) {
  const std::set<int64_t> listed(sizes, sizes + count);
  limit("block_sizes", count > 0 ? *listed.begin() : 1, count > 0 ? *listed.rbegin() : 0);
  contract.listed_block_sizes = listed;
}

void DeclaredSubject::accepts(const char* argument, Memory kinds) {
  (argument != nullptr ? contract.accepted_by_argument[argument] : contract.accepted) = kinds;
}

void DeclaredSubject::set_up(detail::Action* action) {
  with("set_up");
  on_set_up.reset(action);
}

void DeclaredSubject::update(detail::Action* action) {
  with("update");
  on_update.reset(action);
}

void DeclaredSubject::apply(detail::Action* action) { on_apply.reset(action); }

std::deque<DeclaredSubject>& declared_subjects() {
  // Never destroyed: what a subject has captured may need CUDA, which is gone by then.
  static auto* const subjects = new std::deque<DeclaredSubject>;
  return *subjects;
}

detail::Definition* detail::warpcheck_define_subject(const char* name, const char* operation,
                                                     Scalar value, Scalar index) {
  DeclaredSubject& subject = declared_subjects().emplace_back();
  subject.name = name;
  subject.contract = {.operation = operation, .value = value, .index = index};
  return &subject;
}

}  // namespace warpcheck
