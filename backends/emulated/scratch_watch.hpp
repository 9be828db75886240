// Poisons a team's scratch when the team starts, and notices writes past its end.
#pragma once

#include <cohort/core/scratch/scratch_space.hpp>

#include <optional>
#include <string>

namespace cohort::detail::emulated {

class ScratchWatch {
 public:
  ScratchWatch() = default;
  ScratchWatch(const ScratchWatch&) = delete;
  ScratchWatch& operator=(const ScratchWatch&) = delete;
  ~ScratchWatch() { stop(); }

  /// Does nothing if this team, or a later one, has already started here.
  void start(int league_rank, ScratchPool level0, ScratchPool level1);
  void stop();

  /// Says what was overwritten, if anything was.
  std::optional<std::string> overrun() const;

 private:
  int league_rank_ = -1;
  ScratchPool pools_[2];
};

}  // namespace cohort::detail::emulated
