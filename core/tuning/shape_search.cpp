#include <cohort/core/tuning/shape_search.hpp>

#include <algorithm>
#include <limits>
#include <utility>

namespace cohort::detail {
namespace {

constexpr double unknown = std::numeric_limits<double>::infinity();

void add_new(std::vector<LaunchShape>& shapes, LaunchShape shape) {
  if (std::ranges::find(shapes, shape) == shapes.end()) shapes.push_back(shape);
}

/// The team widths to try, as team size times vector length. `few` is for when several vector
/// lengths are tried too.
std::vector<int> team_widths(bool few, const DeviceLimits& device) {
  const int warp = device.warp_size;
  if (few) return {warp, 4 * warp, 16 * warp};
  std::vector<int> widths{3 * warp, 6 * warp, device.threads_per_block};
  if (!device.is_gpu) widths = {device.threads_per_block};
  // Teams that share a warp in lockstep could wait for each other's locks for ever.
  const int narrowest = device.has_independent_lanes ? warp / 8 : warp;
  for (int width = narrowest; width < device.threads_per_block; width *= 2) widths.push_back(width);
  return widths;
}

}  // namespace

std::vector<LaunchShape> shapes_to_try(const LaunchPlan& usual, const TeamRequest& request,
                                       const KernelFacts& kernel, const DeviceLimits& device) {
  std::vector<LaunchShape> shapes{{usual.team_size, usual.vector_length}};
  const auto consider = [&](LaunchShape shape) {
    const LaunchPlan plan = plan_shape(request, kernel, device, shape);
    // A GPU would have to wait while its level 1 memory grew.
    if (!plan.fits() || (device.is_gpu && plan.level1_total_bytes > usual.level1_total_bytes))
      return;
    // A trial of narrow teams that leave most of a GPU idle could take a hundred times as long.
    const std::int64_t threads = std::int64_t{shape.threads} * shape.lanes;
    const bool is_hopeless =
        device.is_gpu && request.auto_team_size &&
        ((threads < device.warp_size && plan.teams_per_block == 1) ||
         (4 * threads < usual.team_size * usual.vector_length &&
          plan.league_size * threads < device.multiprocessors * device.threads_per_block));
    if (!is_hopeless) add_new(shapes, shape);
  };

  const bool any_lanes = request.auto_vector_length && device.is_gpu;
  const int most_lanes = any_lanes ? device.warp_size : usual.vector_length;
  for (int lanes = any_lanes ? 1 : most_lanes;; lanes *= 2) {
    if (!request.auto_team_size) {
      consider({usual.team_size, lanes});
    } else {
      for (const int width : team_widths(any_lanes, device)) {
        consider({device.is_gpu ? width / lanes : width, lanes});
      }
    }
    if (lanes == most_lanes) return shapes;
  }
}

std::vector<LaunchShape> shapes_to_try(const GridPlan& usual, const KernelFacts& kernel,
                                       const DeviceLimits& device) {
  std::vector<LaunchShape> shapes{{usual.threads, 1}};
  for (int threads = most_block_threads(kernel, device); threads > device.warp_size; threads /= 2) {
    add_new(shapes, {threads, 1});
  }
  return shapes;
}

ShapeSearch::ShapeSearch(std::vector<LaunchShape> shapes)
    : shapes_(std::move(shapes)), costs_(shapes_.size()) {
  constexpr std::size_t most_rounds = 5;
  const std::size_t rounds = std::clamp<std::size_t>(most_trials / shapes_.size(), 1, most_rounds);
  trials_ = shapes_.size() > 1 ? rounds * shapes_.size() : 0;
}

std::optional<LaunchShape> ShapeSearch::begin_trial() {
  double least = unknown;
  for (const auto& cost : costs_) least = std::min(least, cost.value_or(unknown));
  while (begun_ < trials_) {
    const std::size_t index = begun_++ % shapes_.size();
    // A shape that took over twice the best time is not tried again. The first shape always is,
    // since its first time includes loading the kernel and filling the caches.
    if (index == 0 || costs_[index].value_or(0) <= 2 * least) return shapes_[index];
  }
  return std::nullopt;
}

void ShapeSearch::end_trial(LaunchShape shape, double cost) {
  auto& known = costs_[std::ranges::find(shapes_, shape) - shapes_.begin()];
  known = std::min(cost, known.value_or(unknown));
}

LaunchShape ShapeSearch::best() const {
  constexpr double noise = 0.01;  // A smaller gain over the first shape is not believed.
  std::size_t best = 0;
  double least = costs_[0].value_or(unknown) * (1 - noise);
  // Until the first shape has had a second trial, any other would only seem faster.
  for (std::size_t index = 1; index < shapes_.size() && begun_ > shapes_.size(); ++index) {
    if (const double cost = costs_[index].value_or(unknown); cost < least) {
      best = index;
      least = cost;
    }
  }
  return shapes_[best];
}

}  // namespace cohort::detail
