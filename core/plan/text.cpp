// A plan as a table, and a refused launch as a message.
#include <cohort/core/plan/team_planner.hpp>

#include <cohort/core/base/error.hpp>
#include <cohort/core/plan/occupancy.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <cinttypes>
#include <climits>
#include <ostream>

namespace cohort {
namespace {

using detail::format_text, detail::name_of;

std::string counted(std::int64_t count, const char* noun) {
  return format_text("%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}

/// Who asked for the bytes of one team's pool.
std::string owners(const LaunchPlan& plan, int level) {
  const auto [per_team, per_thread] = plan.scratch[level];
  std::string text = format_text("%zu per team", per_team);
  if (per_thread > 0) text += format_text(" + %d x %zu per thread", plan.team_size, per_thread);
  if (level == 0 && plan.functor_bytes > 0) {
    text += format_text(" + %zu from team_shmem_size", plan.functor_bytes);
  }
  if (plan.pool_bytes[level] > plan.carved_bytes[level]) {
    const std::string layout =
        format_text("%zu for the layout", plan.pool_bytes[level] - plan.carved_bytes[level]);
    text = plan.carved_bytes[level] == 0 ? layout : text + " + " + layout;
  }
  return text;
}

std::string describe(const PlannedBuffer& buffer) {
  return format_text("%s of %zu bytes", detail::in_quotes(buffer.name).c_str(), buffer.bytes) +
         (buffer.phase.empty() ? "" : " in " + detail::in_quotes(buffer.phase));
}

/// The layout's buffers at one level, to follow `owners`.
std::string buffers_at(const LaunchPlan& plan, int level) {
  std::string text;
  for (int i = 0; i < plan.buffer_count(); ++i) {
    const PlannedBuffer buffer = plan.buffer(i);
    if (buffer.level == level) text += (text.empty() ? ": " : ", ") + describe(buffer);
  }
  return text;
}

template <class Extent>
std::string product_text(const Extent* extents, int count) {
  std::string text;
  for (int d = 0; d < count; ++d) text += (d > 0 ? " x " : "") + std::to_string(extents[d]);
  return text;
}

std::string too_many_threads(const LaunchPlan& plan, const std::string& cause,
                             const char* way_out) {
  if (const PlannedShape& shape = plan.shape; shape.items > 0) {
    return format_text(
        "a TeamShape of %s items is over the limit of %d threads, which %s. Use a smaller shape, "
        "and give each item more work.",
        product_text(shape.extents, shape.dimensions).c_str(), plan.thread_limit, cause.c_str());
  }
  return format_text(
      "a team size of %d with vector length %d is over the limit of %d threads, which %s. Use AUTO "
      "or at most team_size_max(functor, tag)%s.",
      plan.team_size, plan.vector_length, plan.thread_limit, cause.c_str(), way_out);
}

std::string too_much_scratch(const LaunchPlan& plan, int level, const std::string& cause) {
  return format_text(
      "it asks for %zu bytes of level %d scratch (%s), but the limit is %zu: %s. Ask for at most "
      "team_scratch_max(%d, functor, tag)%s.",
      plan.pool_bytes[level], level, (owners(plan, level) + buffers_at(plan, level)).c_str(),
      plan.pool_limit[level], cause.c_str(), level,
      level == 0 ? ", or move buffers to level 1" : "");
}

std::string extents_text(const std::int64_t (&extents)[3]) { return product_text(extents, 3); }

/// A native launch has other names for its request, and other ways out.
std::string native_reason(const LaunchPlan& plan) {
  const NativeShape& shape = plan.native;
  const auto bad_extent = [&](const char* what, const std::int64_t(&extents)[3], int least) {
    return format_text("the %s is %s, but its %c extent must be from %d to %" PRId64
                       " on this device. Change the shape, or give each thread more work.",
                       what, extents_text(extents).c_str(), "xyz"[shape.refused_axis], least,
                       shape.axis_limit);
  };
  const auto too_wide = [&](const std::string& cause) {
    return format_text(
        "a block of %s = %d threads is over the limit of %d, which %s. Use AUTO or at most "
        "block_size_max(kernel).",
        extents_text(shape.block).c_str(), plan.team_size, plan.thread_limit, cause.c_str());
  };
  switch (plan.refusal) {
    case Refusal::grid_extent:
      return bad_extent("grid", shape.grid, 0);
    case Refusal::block_extent:
      return bad_extent("block", shape.block, 1);
    case Refusal::device_threads:
      return too_wide("is all that the device has for one block");
    case Refusal::registers:
      return too_wide(
          format_text("comes from the kernel's __launch_bounds__ or its %d registers a thread",
                      plan.registers));
    case Refusal::level0:
      return format_text(
          "it asks for %zu bytes of dynamic shared memory (%s), but the limit is %zu: the device's "
          "%zu bytes for a block, less %zu bytes of static shared memory. Ask for at most "
          "shared_mem_max(kernel).",
          plan.pool_bytes[0], (owners(plan, 0) + buffers_at(plan, 0)).c_str(), plan.pool_limit[0],
          plan.pool_limit[0] + plan.static_bytes, plan.static_bytes);
    case Refusal::level1:
      return format_text(
          "it asks for %zu bytes of level 1 scratch (%s) for each of %" PRId64
          " blocks, but the limit for them all is %zu: half of all memory. Use a smaller grid, "
          "whose blocks each do more.",
          plan.pool_bytes[1], (owners(plan, 1) + buffers_at(plan, 1)).c_str(), plan.league_size,
          plan.pool_limit[1]);
    default:
      return {};
  }
}

std::string reason(const LaunchPlan& plan) {
  if (plan.is_native) return native_reason(plan);
  switch (plan.refusal) {
    case Refusal::none:
    case Refusal::grid_extent:
    case Refusal::block_extent:
      break;
    case Refusal::league_size:
      return format_text(
          "the league size is %" PRId64 ", but must be from 0 to %d. %s", plan.league_size, INT_MAX,
          plan.league_size < 0 ? "Use 0 for no teams." : "Give each team more work.");
    case Refusal::team_size:
      return format_text("the team size is %d, but must be at least 1. Use AUTO to have it chosen.",
                         plan.team_size);
    case Refusal::vector_length:
      return format_text("the vector length is %d, but must be positive, or AUTO.",
                         plan.vector_length);
    case Refusal::device_threads:
      return too_many_threads(plan, "is all that this execution space has for one team", "");
    case Refusal::launch_bounds:
      return too_many_threads(plan, "the policy's LaunchBounds set", ", or raise the LaunchBounds");
    case Refusal::registers:
      return too_many_threads(
          plan, format_text("comes from the kernel's %d registers a thread", plan.registers),
          ", or give LaunchBounds so that the compiler uses fewer registers");
    case Refusal::level0:
      return too_much_scratch(
          plan, 0,
          plan.workspace_bytes == 0
              ? "the size of level 0 on a host"
              : format_text("the device's on-chip memory for a block, less %zu bytes of static "
                            "shared memory and %zu of workspace for collectives",
                            plan.static_bytes, plan.workspace_bytes));
    case Refusal::level1:
      return too_much_scratch(plan, 1, "half of all memory");
  }
  return {};
}

}  // namespace

std::string to_string(const LaunchPlan& plan) {
  std::string table;
  const auto row = [&](const char* name, const std::string& text) {
    table += format_text("%-16s%s\n", name, text.c_str());
  };
  if (plan.is_native) {
    row("grid", extents_text(plan.native.grid) + " blocks");
    row("block", extents_text(plan.native.block) + " threads");
  } else if (const PlannedShape& shape = plan.shape; shape.items > 0) {
    row("league", shape.league_dimensions > 1
                      ? product_text(shape.league_extents, shape.league_dimensions) + " teams"
                      : counted(plan.league_size, "team"));
    row("team", product_text(shape.extents, shape.dimensions) + " items on " +
                    counted(plan.team_size, "thread"));
  } else {
    row("league", counted(plan.league_size, "team"));
    row("team", counted(plan.team_size, "thread") + " x " + counted(plan.vector_length, "lane"));
  }
  if (plan.fits() && !plan.is_native)
    row("blocks",
        format_text("%d, of %s each", plan.blocks, counted(plan.teams_per_block, "team").c_str()));
  if (plan.registers > 0) row("registers", format_text("%d a thread", plan.registers));
  if (plan.workspace_bytes > 0 || plan.is_native) {
    row("static shared", format_text("%zu bytes", plan.static_bytes));
  }
  if (plan.workspace_bytes > 0) row("workspace", format_text("%zu bytes", plan.workspace_bytes));
  if (plan.array_bytes > 0) row("arrays", format_text("%zu bytes a block", plan.array_bytes));
  for (const int level : {0, 1}) {
    std::string text =
        format_text("%zu of %zu bytes", plan.pool_bytes[level], plan.pool_limit[level]);
    if (plan.pool_bytes[level] > 0) text += " (" + owners(plan, level) + ")";
    if (level == 1 && plan.level1_on_chip) text += ", on chip";
    if (level == 1 && plan.level1_total_bytes > 0) {
      text += format_text(", %zu for all blocks", plan.level1_total_bytes);
    }
    row(level == 0 ? "level 0" : "level 1", text);
    for (int i = 0; i < plan.buffer_count(); ++i) {
      const PlannedBuffer buffer = plan.buffer(i);
      if (buffer.level == level) row("", describe(buffer) + format_text(", at %zu", buffer.offset));
    }
  }
  if (plan.fits()) {
    row("resident teams",
        format_text("%d, limited by %s", plan.resident_teams, name_of(plan.limited_by)));
  } else {
    row("refused", reason(plan));
  }
  return table;
}

std::ostream& operator<<(std::ostream& out, const LaunchPlan& plan) {
  return out << to_string(plan);
}

void detail::refuse_launch(std::string_view label, const LaunchPlan& plan) {
  fail("cohort: the kernel %s cannot run: %s", in_quotes(label).c_str(), reason(plan).c_str());
}

}  // namespace cohort
