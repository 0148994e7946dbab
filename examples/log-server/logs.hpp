// The host's storage: a folder of growing files, their copies, and how far each copy is good.
//
// An event is a run of whole lines. Its id is the offset at which it ends, so the id and the size
// locate the payload, and Weir's commit frontier is the offset to resume from.

#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <weir.hpp>

namespace fs = std::filesystem;

class Logs {
 public:
  Logs(fs::path in, fs::path out) : in_(std::move(in)), out_(std::move(out)) {
    fs::create_directories(out_ / kFrontiers);
  }

  std::vector<std::string> names() const {
    std::vector<std::string> names;
    for (const auto &entry : fs::directory_iterator(in_)) {
      if (entry.is_regular_file() && entry.path().extension() == ".log") {
        names.push_back(entry.path().filename());
      }
    }
    return names;
  }

  // The whole lines from an offset on. A line that is still being written waits for its newline.
  std::vector<weir::Event> events_from(const std::string &name, std::uint64_t offset,
                                       std::size_t most) const {
    std::ifstream file(in_ / name, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(offset));
    if (!file) throw std::runtime_error("cannot read " + (in_ / name).string());
    std::vector<weir::Event> events;
    for (std::string line; std::getline(file, line) && !file.eof();) {
      if (events.empty() || events.back().entries == kLinesPerEvent) {
        if (events.size() == most) break;
        events.emplace_back();
      }
      events.back().id = offset += line.size() + 1;
      events.back().size_bytes += static_cast<std::int64_t>(line.size() + 1);
      events.back().entries++;
    }
    return events;
  }

  // Writes the lines at the same offset of the copy, so that a repeated delivery does no harm.
  bool copy(const std::string &name, const weir::Delivery &delivery) const {
    auto start = static_cast<std::streamoff>(delivery.event_id) - delivery.size_bytes;
    std::string lines(static_cast<std::size_t>(delivery.size_bytes), '\0');
    std::ifstream from(in_ / name, std::ios::binary);
    std::ofstream create(out_ / name, std::ios::app);
    std::fstream to(out_ / name, std::ios::binary | std::ios::in | std::ios::out);
    return from.seekg(start).read(lines.data(), delivery.size_bytes) &&
           to.seekp(start).write(lines.data(), delivery.size_bytes).flush();
  }

  std::uint64_t stored_frontier(const std::string &name) const {
    std::uint64_t offset = 0;
    std::ifstream(out_ / kFrontiers / name) >> offset;
    return offset;
  }

  // A rename is atomic, so a killed server leaves the old frontier or the new. To outlast a loss
  // of power too, a host would sync the copy and then this file.
  void store_frontier(const std::string &name, std::uint64_t offset) const {
    fs::path draft = out_ / kFrontiers / "draft";
    std::ofstream file(draft);
    if (!(file << offset << std::endl)) throw std::runtime_error("cannot write " + draft.string());
    fs::rename(draft, out_ / kFrontiers / name);
  }

 private:
  static constexpr const char *kFrontiers = ".frontiers";
  static constexpr std::int64_t kLinesPerEvent = 100;

  fs::path in_, out_;
};
