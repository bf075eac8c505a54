#include "worker/main.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <algorithm>
#include "worker/caller.hpp"
#include "worker/heap.hpp"
#include "worker/host_caller.hpp"
#include "worker/host_faults.hpp"
#include "worker/message_socket.hpp"

namespace warpcheck {
namespace {

/// Returns the subject that the config name, if any.
DeclaredSubject* load_subjects(const WorkerConfig& config, Handshake& handshake) {
  DeclaredSubject* ordered = nullptr;
  const auto list_from = [&](std::size_t first, const std::string& module) {
    for (std::size_t i = first; i < declared_subjects().size(); ++i) {
      DeclaredSubject& subject = declared_subjects()[i];
      if (!subject.on_apply) {
        throw std::runtime_error(subject.name + " is declared without .run or .apply");
      }
      SubjectInfo& info = handshake.subjects.emplace_back(subject.name, subject.contract, module,
                                                          subject.operand_list.operands);
      for (const auto& [task, code] : subject.on_host) info.host_code.insert(task);
      if (subject.name == config.subject) ordered = &subject;
    }
  };
  if (config.modules.empty()) list_from(0, "");
  for (const std::string& module : config.modules) {
    const std::size_t before = declared_subjects().size();
    if (::dlopen(module.c_str(), RTLD_NOW) == nullptr) throw std::runtime_error(::dlerror());
    list_from(before, module);
  }
  return ordered;
}

const protocol::Control& find_simulator() {
  void* const symbol = ::dlsym(RTLD_DEFAULT, protocol::control_symbol);
  if (symbol == nullptr) throw std::runtime_error("the simulator was not preloaded");
  return *reinterpret_cast<const protocol::Control* (*)()>(symbol)();
}

std::string open_device() {
  if (int version = 0; cudaDriverGetVersion(&version) == cudaSuccess && version == 0)
    throw std::runtime_error("no driver is installed");
  int count = 0;
  require(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
  cudaDeviceProp properties{};
  require(cudaGetDeviceProperties(&properties, 0), "cudaGetDeviceProperties");
  require(cudaFree(nullptr), "starting CUDA");
  return properties.name;
}

[[noreturn]] void serve(MessageSocket& wire, DeclaredSubject& subject, Device device) {
  const protocol::Control& simulator = find_simulator();
  Caller caller(subject, device, simulator);
  Watchdog watchdog(simulator);
  explain_segmentation_faults([&](const void* at) { return caller.explain_overrun(at); });
  while (const std::optional<Request> request = wire.receive<Request>()) {
    watchdog.start(request->time_limit);
    const Reply reply = caller.call(*request);
    watchdog.stop();
    std::fflush(nullptr);
    if (!wire.send(reply)) break;
  }
  ::_exit(0);
}

[[noreturn]] void serve_host_code(MessageSocket& wire) {
  while (const std::optional<HostRequest> request = wire.receive<HostRequest>()) {
    // A module's subjects come after those of the program.
    const auto subject = std::ranges::find(declared_subjects().rbegin(), declared_subjects().rend(),
                                           request->subject, &DeclaredSubject::name);
    if (!wire.send(call_host_code(*subject->on_host.at(request->task), *request))) break;
  }
  ::_exit(0);
}

}  // namespace

void work(int socket) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::fcntl(socket, F_SETFD, FD_CLOEXEC);
  ::unsetenv(worker_variable);
  const rlimit no_core_files{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core_files);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  keep_freed_memory();

  MessageSocket wire(socket);
  const std::optional<WorkerConfig> config = wire.receive<WorkerConfig>();
  if (!config) ::_exit(0);
  Handshake handshake;
  DeclaredSubject* subject = nullptr;
  try {
    subject = load_subjects(*config, handshake);
    if (config->device) {
      find_simulator();
      handshake.device_name = open_device();
    }
  } catch (const std::exception& error) {
    handshake.error = error.what();
  }
  if (!wire.send(handshake) || !handshake.error.empty()) ::_exit(0);
  if (!subject || !config->device) serve_host_code(wire);
  serve(wire, *subject, *config->device);
}

}  // namespace warpcheck
