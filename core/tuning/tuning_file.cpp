#include <cohort/core/tuning/tuning_file.hpp>

#include <cohort/core/base/error.hpp>
#include <cohort/core/runtime/settings.hpp>

#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstring>
#include <fstream>
#include <locale>
#include <memory>
#include <random>
#include <sstream>

namespace cohort::detail {
namespace {

constexpr std::string_view heading = "cohort-tuning ";
constexpr std::string_view format_version = "1";

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// A line ends in LF, CR or both.
bool read_line(std::istream& in, std::string& line) {
  line.clear();
  for (char c = 0; in.get(c); line += c) {
    if (c == '\r' && in.peek() == '\n') in.ignore();
    if (c == '\r' || c == '\n') return true;
  }
  return !line.empty();
}

/// A build's first result stays, so that all ranks replay the same shape.
void add_entry(TuningEntries& entries, const TuningEntries::key_type& key,
               const TuningEntry& entry) {
  const auto [place, is_new] = entries.emplace(key, entry);
  if (!is_new && place->second.build != entry.build) place->second = entry;
}

bool read_entry(const std::string& line, TuningEntries& entries) {
  std::istringstream fields(line);
  fields.imbue(std::locale::classic());
  TuningEntries::key_type key;
  TuningEntry entry;
  fields >> std::hex >> key.first >> key.second >> entry.build >> std::dec >> entry.shape.threads >>
      entry.shape.lanes;
  if (!fields || entry.shape.threads < 1 || entry.shape.lanes < 1) return false;
  std::getline(fields, entry.note);
  entry.note = trimmed(entry.note);
  add_entry(entries, key, entry);
  return true;
}

std::string text_of(const TuningFile& file) {
  std::string text = std::string(heading).append(format_version) + '\n';
  for (const std::string& comment : file.comments) text += comment + '\n';
  for (const auto& [key, entry] : file.entries) {
    std::string note = entry.note;
    std::ranges::replace_if(note, [](unsigned char c) { return c < ' '; }, ' ');
    text +=
        format_text("%016" PRIx64 " %016" PRIx64 " %016" PRIx64 " %d %d %s\n", key.first,
                    key.second, entry.build, entry.shape.threads, entry.shape.lanes, note.c_str());
  }
  return text + "end\n";
}

TuningFile faulty(std::string fault) { return {{}, std::move(fault), {}}; }

/// Another user's lock file may only be readable.
OpenFile open_lock(const std::string& path) {
  std::FILE* const file = std::fopen(path.c_str(), "ae");
  return {file != nullptr ? file : std::fopen(path.c_str(), "re"), std::fclose};
}

[[noreturn]] void fail_to_write(const std::filesystem::path& path, int cause) {
  fail("cohort: cannot write the tuning file \"%s\": %s.", path.c_str(), std::strerror(cause));
}

}  // namespace

std::filesystem::path resolve_tuning_path(std::string_view file) {
  namespace fs = std::filesystem;
  std::error_code error;
  fs::path path = fs::absolute(file);
  // weakly_canonical stops at a link to a file that does not exist yet.
  constexpr int most_links = 40;  // Linux's own limit, which also ends a cycle.
  for (int links = 0; links < most_links && fs::is_symlink(path, error); ++links) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  path = fs::weakly_canonical(path, error);
  if (error || !fs::is_directory(path.parent_path(), error) ||
      (fs::exists(path, error) && !fs::is_regular_file(path, error))) {
    fail(
        "cohort: the tuning file (--cohort-tune-file, COHORT_TUNE_FILE) is \"%s\", but must be a "
        "plain file in a folder that exists.",
        std::string(file).c_str());
  }
  return path;
}

TuningFile read_tuning_file(const std::filesystem::path& path) {
  std::ifstream in(path);
  if (!in && errno == ENOENT) return {};
  if (!in) return faulty(format_text("cannot be read (%s)", std::strerror(errno)));

  // Files may have been joined, so a heading can follow an end, even on the same line.
  TuningFile file;
  bool has_heading = false;
  bool awaits_end = false;
  int number = 0;
  for (std::string line; read_line(in, line);) {
    ++number;
    std::string_view rest = trimmed(line);
    if (has_heading && normalized(rest).starts_with("end")) {
      awaits_end = false;
      rest = trimmed(rest.substr(3));
    }
    if (rest.starts_with("\xEF\xBB\xBF")) rest = trimmed(rest.substr(3));
    const std::string plain = normalized(rest);
    if (plain.empty()) continue;
    if (plain.starts_with('#')) {
      file.comments.emplace_back(rest);
    } else if (plain.starts_with(heading)) {
      if (trimmed(plain.substr(heading.size())) != format_version) {
        return faulty("has a format from another version of Cohort");
      }
      has_heading = awaits_end = true;
    } else if (!has_heading) {
      return faulty("is not a tuning file");
    } else if (!read_entry(line, file.entries)) {
      return faulty(format_text("is damaged at line %d", number));
    }
  }
  if (in.bad()) return faulty("cannot be read to its end");
  if (awaits_end) return faulty("has been cut short, before its line \"end\"");
  return file;
}

void add_to_tuning_file(const std::filesystem::path& path, const TuningEntries& entries) {
  // On a file system with no locks, ranks may lose each other's entries, but never see half a file.
  const OpenFile lock = open_lock(path.string() + ".lock");
  while (lock && flock(fileno(lock.get()), LOCK_EX) != 0 && errno == EINTR) {
  }

  TuningFile file = read_tuning_file(path);
  if (!file.fault.empty()) return;
  for (const auto& [key, entry] : entries) add_entry(file.entries, key, entry);

  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  // A rename would replace even a read-only file.
  if (fs::exists(old) && access(path.c_str(), W_OK) != 0) fail_to_write(path, errno);

  const std::string draft = path.string() + format_text(".%08x", std::random_device()());
  const OpenFile out(std::fopen(draft.c_str(), "wxe"), std::fclose);
  if (out && fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
  const std::string text = text_of(file);
  if (out && std::fwrite(text.data(), 1, text.size(), out.get()) == text.size() &&
      std::fflush(out.get()) == 0 && fsync(fileno(out.get())) == 0 &&
      std::rename(draft.c_str(), path.c_str()) == 0) {
    return;
  }
  const int cause = errno;
  if (out) std::remove(draft.c_str());
  fail_to_write(path, cause);
}

}  // namespace cohort::detail
