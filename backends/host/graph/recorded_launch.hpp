// How a host records a launch: it keeps a copy, and makes that on each replay.
#pragma once

#include <cohort/backends/host/host_launch.hpp>
#include <cohort/core/graph/recording.hpp>

#include <string_view>
#include <type_traits>

namespace cohort::detail {

GraphBackend<ThreadPool>* new_host_graph();

/// The graph that is being recorded takes `launch`, and each replay calls `run` with it. Throws if
/// `pool` is no part of the recording.
void record_host_step(std::string_view label, const ThreadPool& pool, Owned launch,
                      void (*run)(const void* launch, std::string_view label));

/// Records `step(label)`, which holds copies of all that it uses.
template <class Step>
[[gnu::cold]] void record_step(std::string_view label, const ThreadPool& pool, const Step& step) {
  record_host_step(label, pool, Owned(new Step(step)), [](const void* kept, std::string_view name) {
    (*static_cast<const Step*>(kept))(name);
  });
}

[[noreturn]] void refuse_recorded_functor(std::string_view label);

/// Records `launch(label, body)`, with a copy of the body's functor and reducer.
template <class Body, class Launch>
[[gnu::cold]] void record_launch(std::string_view label, [[maybe_unused]] const ThreadPool& pool,
                                 [[maybe_unused]] const Body& body,
                                 [[maybe_unused]] const Launch& launch) {
  using Functor = typename Body::functor_type;
  if constexpr (std::is_copy_constructible_v<Functor> || std::is_function_v<Functor>) {
    using Held = std::conditional_t<std::is_function_v<Functor>, Functor&, Functor>;
    struct Kept {
      Held functor;
      typename Body::reducer_type reducer;
      Launch launch;
    };
    record_host_step(label, pool, Owned(new Kept{Held(body.functor), body.reducer, launch}),
                     [](const void* erased, std::string_view name) {
                       const Kept& kept = *static_cast<const Kept*>(erased);
                       kept.launch(name, Body{kept.functor, kept.reducer});
                     });
  } else {
    refuse_recorded_functor(label);
  }
}

/// Lets an instance launch into the host graph that this thread is recording.
void join_host_recording(HostInstance instance);
bool is_in_host_recording(HostInstance instance);

/// While this thread replays a graph: the threads of its parallel region, which a launch must use
/// in place of a region of its own. Otherwise null.
extern constinit thread_local const ThreadPool* replay_pool;

}  // namespace cohort::detail
