// Plans a launch that may be tuned: works out what may vary, and checks the tuner's answer.
#include <cohort/core/tuning/tuning.hpp>

#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/profile/profiler.hpp>
#include <cohort/core/tuning/shape_search.hpp>
#include <cohort/core/tuning/tuner.hpp>

namespace cohort::detail {
namespace {

// Tuning files hold these digests, so what is added to them, and in what order, must not change.
Digest digest_of(const KernelFacts& kernel) {
  return Digest()
      .add(kernel.launch_bound)
      .add(kernel.value_bytes)
      .add(size_class(kernel.array_bytes));
}

}  // namespace

void resolve_auto(TeamRequest& request, const char* functor, bool on_gpu) {
  // A host's AUTO is 1, and so is its recommended size, unless something more is asked for.
  const bool may_vary = on_gpu || request.work_hint > 0 || tunes_everything;
  if (request.auto_team_size && !request.tunes_team_size && may_vary) {
    request.recommended = recommendations_for(functor);
    request.tunes_team_size = tunes_everything && request.recommended.smallest == 0;
  }
  if (request.auto_vector_length && tunes_everything) request.tunes_vector_length = true;
  // A plain AUTO vector length is 1, as in Kokkos, since a kernel can tell: its code outside vector
  // loops runs once for each lane.
  if (!request.tunes_vector_length && request.work_hint == 0) request.auto_vector_length = false;
  request.may_differ_from_kokkos =
      request.work_hint > 0 || request.tunes_team_size || request.tunes_vector_length;
}

static LaunchPlan tuned_teams(const TunedKernel& which, const TeamRequest& request,
                              const KernelFacts& kernel, const DeviceLimits& device,
                              Trial::Timing*& running) {
  LaunchPlan usual = plan_launch(request, kernel, device);
  if (!usual.fits() || usual.league_size == 0) return usual;
  TeamRequest open = request;
  open.auto_team_size = request.tunes_team_size;
  open.auto_vector_length = request.tunes_vector_length;
  Digest digest = digest_of(kernel);
  digest.add(open.auto_team_size ? 0 : usual.team_size)
      .add(open.auto_vector_length ? 0 : usual.vector_length)
      .add(request.one_team_per_block)
      .add(size_class(request.work_hint));
  const LaunchPlan one_thread = plan_shape(request, kernel, device, {1, 1});
  for (const int level : {0, 1}) {
    digest.add(size_class(one_thread.pool_bytes[level]));
    digest.add(size_class(request.scratch[level].per_thread));
  }
  const auto shapes = [&] { return shapes_to_try(usual, open, kernel, device); };
  const auto shape = next_shape(
      {which, device, static_cast<std::uint64_t>(usual.league_size), digest, shapes}, running);
  // A file that was edited must not change a size that the program gave.
  if (!shape || (!open.auto_team_size && shape->threads != usual.team_size) ||
      (!open.auto_vector_length && shape->lanes != usual.vector_length)) {
    return usual;
  }
  // The shape may have been found for a little less scratch, in the same size class.
  LaunchPlan tuned = plan_shape(request, kernel, device, *shape);
  return tuned.fits() ? tuned : usual;
}

LaunchPlan Trial::choose_teams(const TunedKernel& which, const TeamRequest& request,
                               const KernelFacts& kernel, const DeviceLimits& device) {
  const bool is_tuned = request.tunes_team_size || request.tunes_vector_length;
  LaunchPlan plan = is_tuned ? tuned_teams(which, request, kernel, device, running_)
                             : plan_launch(request, kernel, device);
  if (profile::is_on()) profile::note_teams(plan);
  return plan;
}

GridPlan Trial::choose_grid(const TunedKernel& which, std::uint64_t items, std::uint64_t per_thread,
                            const KernelFacts& kernel, const DeviceLimits& device) {
  const std::uint64_t threads = divide_up(items, per_thread);
  const GridPlan usual = detail::plan_grid(threads, kernel, device);
  if (!tunes_everything || items == 0) return usual;
  const auto shapes = [&] { return shapes_to_try(usual, kernel, device); };
  const auto shape = next_shape({which, device, items, digest_of(kernel), shapes}, running_);
  // Flat kernels need whole warps, in a power of two.
  const bool is_usable =
      shape && shape->threads >= device.warp_size && (shape->threads & (shape->threads - 1)) == 0;
  return is_usable ? detail::plan_grid(threads, kernel, device, shape->threads) : usual;
}

}  // namespace cohort::detail
