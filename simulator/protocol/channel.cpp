#include <warpcheck/protocol/channel.hpp>

#include <cstring>

#include <warpcheck/protocol/frame.hpp>

namespace warpcheck::protocol {

// The members that travel.
void serialize(auto& /*archive*/, Hello& /*hello*/) {}
void serialize(auto& archive, Active& m) { archive(m.process); }
void serialize(auto& archive, SourceLine& m) { archive(m.file, m.line, m.function); }
void serialize(auto& archive, Process& m) { archive(m.id, m.command); }
void serialize(auto& archive, MemoryPlace& m) { archive(m.array, m.offset, m.region); }
void serialize(auto& archive, DeviceSite& m) {
  archive(m.action, m.stack, m.block, m.thread, m.threads);
}
void serialize(auto& archive, HostSite& m) { archive(m.object, m.offsets, m.function); }
void serialize(auto& archive, Finding& m) {
  archive(m.kind, m.what, m.memory, m.kernel, m.sites, m.blamed, m.host, m.routine, m.process,
          m.is_copy);
}
void serialize(auto& archive, Store& m) { archive(m.source, m.array, m.watched); }
void serialize(auto& archive, NewerCode& m) { archive(m.target); }
void serialize(auto& archive, Modelled& m) { archive(m.library); }
void serialize(auto& archive, CutShort& m) { archive(m.reason); }
void serialize(auto& archive, Unsupported& m) { archive(m.message, m.process); }
void serialize(auto& archive, Mark& m) { archive(m.counter, m.file, m.line); }
void serialize(auto& archive, Count& m) { archive(m.function, m.counter, m.value); }
void serialize(auto& archive, NearMiss& m) {
  archive(m.function, m.counter, m.is_real, m.left, m.right);
}
void serialize(auto& archive, LaunchTrace& m) {
  archive(m.blocks, m.threads, m.instructions, m.counts, m.misses);
}
void serialize(auto& archive, DeviceFunction& m) {
  archive(m.id, m.fingerprint, m.counters, m.is_kernel, m.name, m.files, m.callees, m.lines,
          m.branches, m.mutants, m.changes);
}

std::string encode(const Record& record) { return to_frame(record); }

std::vector<Record> decode(std::string_view& bytes) {
  std::vector<Record> records;
  for (FrameHeader header; bytes.size() >= sizeof header;) {
    std::memcpy(&header, bytes.data(), sizeof header);
    if (header.version != FrameHeader::this_version) throw ForeignVersion();
    if (bytes.size() - sizeof header < header.payload_bytes) break;
    records.push_back(
        from_payload<Record>(std::string(bytes.substr(sizeof header, header.payload_bytes))));
    bytes.remove_prefix(sizeof header + header.payload_bytes);
  }
  return records;
}

}  // namespace warpcheck::protocol
