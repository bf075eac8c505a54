// The subjects declared in this process.
#pragma once

#include <deque>
#include <memory>
#include <string>

#include <warpcheck/definition.hpp>

#include "model/signature.hpp"

namespace warpcheck {

class DeclaredSubject final : public detail::Definition {
 public:
  std::string name;
  Contract contract;
  /// Only then does a worker, which never enters main, declare it too.
  bool ahead_of_main = false;
  /// A subject that is a function has `on_apply` alone.
  std::unique_ptr<detail::Action> on_set_up;
  std::unique_ptr<detail::Action> on_update;
  std::unique_ptr<detail::Action> on_apply;
  OperandList operand_list;
  std::map<detail::HostTask, std::unique_ptr<detail::Action>> on_host;

 private:
  void with(const char* feature) override;
  void limit(const char* limit_name, int64_t lo, int64_t hi) override;
  void block_sizes(const int64_t* sizes, std::size_t count) override;
  void accepts(const char* argument, Memory kinds) override;
  void operation(const char* called) override { contract.operation = called; }
  void set_up(detail::Action* action) override;
  void update(detail::Action* action) override;
  void apply(detail::Action* action) override;
  void magnitudes(double lo, double hi) override { contract.magnitudes = {lo, hi}; }
  void storage_step(double step) override { contract.storage_step = step; }
  detail::Describer& operands() override { return operand_list; }
  void host_code(detail::HostTask task, detail::Action* action) override {
    on_host[task].reset(action);
  }
};

/// In the order of their declarations.
std::deque<DeclaredSubject>& declared_subjects();

}  // namespace warpcheck
