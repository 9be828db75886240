// Kernels of molecular dynamics and docking codes.
#include "../bench.hpp"

namespace bench {
namespace particles_cases {

constexpr int most_atoms = 24;

KOKKOS_INLINE_FUNCTION int atoms_in(int bin) { return 16 + static_cast<int>(scrambled(bin) % 9); }

/// A team for each bin, a thread for each of its atoms, and lanes for those of nine nearby bins.
Result cell_forces(const Size& size) {
  const int bins = size[0];
  const auto x = random_view<Tensor>("x", bins, most_atoms, 3);
  const Matrix force("force", bins, most_atoms);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        label(), team_policy(bins, 20, 8), KOKKOS_LAMBDA(const Member& team) {
          const int bin = team.league_rank();
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, atoms_in(bin)), [&](int i) {
            const Real own[3] = {x(bin, i, 0), x(bin, i, 1), x(bin, i, 2)};
            Real total = 0;
            for (int step = 0; step < 9; ++step) {
              const int other = (bin + step / 3 * 30 + step % 3) % bins;
              Real part = 0;
              Kokkos::parallel_reduce(
                  Kokkos::ThreadVectorRange(team, atoms_in(other)),
                  [&](int j, Real& sum) {
                    Real r2 = 1;
                    for (int d = 0; d < 3; ++d) {
                      r2 += (own[d] - x(other, j, d)) * (own[d] - x(other, j, d));
                    }
                    const Real inverse = 1 / r2, sixth = inverse * inverse * inverse;
                    if (r2 < Real(1.7)) sum += sixth * (48 * sixth - 2) * inverse;
                  },
                  part);
              total += part;
            }
            Kokkos::single(Kokkos::PerThread(team), [&] { force(bin, i) = total; });
          });
        });
  });
  return {seconds, checksum(force)};
}

/// A thread expands one neighbour into terms in its own scratch, and adds them to its atom's.
Result vector_atomics(const Size& size) {
  constexpr int neighbours = 12, orders = 8;
  const int atoms = size[0], terms = size[1];
  const auto r = random_view<Matrix>("r", atoms, neighbours);
  const Matrix totals("totals", atoms, terms);
  const auto bytes = Kokkos::PerThread(Scratch<Real**>::shmem_size(orders, terms));
  const double seconds = time_calls([&] {
    Kokkos::deep_copy(Space(), totals, 0);
    Kokkos::parallel_for(
        label(), fixed_policy(atoms, 4, 32).set_scratch_size(0, bytes),
        KOKKOS_LAMBDA(const Member& team) {
          const int atom = team.league_rank();
          const Scratch<Real**> u(team.thread_scratch(0), orders, terms);
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, neighbours), [&](int j) {
            const auto lanes = Kokkos::ThreadVectorRange(team, terms);
            Kokkos::parallel_for(lanes, [&](int t) { u(0, t) = r(atom, j) + Real(0.01) * t; });
            for (int order = 1; order < orders; ++order) {
              Kokkos::parallel_for(lanes, [&](int t) {
                u(order, t) = Real(0.6) * u(order - 1, t) + Real(0.3) * u(order - 1, t / 2);
              });
            }
            Kokkos::parallel_for(
                lanes, [&](int t) { Kokkos::atomic_add(&totals(atom, t), u(orders - 1, t)); });
          });
        });
  });
  return {seconds, checksum(totals)};
}

/// A team counts an atom's close neighbours, lists them in level 1, and then works on the list.
Result filter_scan_compute(const Size& size) {
  constexpr int terms = 24;
  const int atoms = size[0], candidates = size[1];
  const auto r = random_view<Matrix>("r", atoms, candidates);
  const Matrix energy("energy", atoms, candidates);
  const auto bytes = Kokkos::PerTeam(Scratch<Real*>::shmem_size(candidates));
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        label(), fixed_policy(atoms, 20, 8).set_scratch_size(1, bytes),
        KOKKOS_LAMBDA(const Member& team) {
          const int atom = team.league_rank();
          const Scratch<Real*> close(team.team_scratch(1), candidates);
          int count = 0;
          Kokkos::parallel_reduce(
              Kokkos::TeamThreadRange(team, candidates),
              [&](int j, int& sum) { sum += r(atom, j) < 1; }, count);
          // One thread's lanes, since Kokkos's scan among threads that have lanes is racy on a GPU.
          if (team.team_rank() == 0) {
            Kokkos::parallel_scan(Kokkos::ThreadVectorRange(team, candidates),
                                  [&](int j, int& before, bool final) {
                                    if (r(atom, j) >= 1) return;
                                    if (final) close(before) = r(atom, j);
                                    ++before;
                                  });
          }
          team.team_barrier();  // The list is whole before it is read.
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), [&](int j) {
            Real total = 0;
            Kokkos::parallel_reduce(
                Kokkos::ThreadVectorRange(team, terms),
                [&](int t, Real& sum) { sum += (close(j) + t) * (close(j) + t); }, total);
            Kokkos::single(Kokkos::PerThread(team), [&] { energy(atom, j) = total; });
          });
        });
  });
  return {seconds, checksum(energy), bytes_of(r, energy)};
}

/// Each thread scores one pose against a table that its team has put in scratch.
Result shared_table(const Size& size) {
  constexpr int entries = 34, poses_per_team = 64;
  const auto table = random_view<Matrix>("table", entries, 3);
  const auto poses = random_view<Vector>("poses", size[0] * poses_per_team);
  const Vector scores("scores", poses.size());
  const int rounds = size[1];
  const auto bytes = Kokkos::PerTeam(Scratch<Real* [3]>::shmem_size(entries));
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        label(), fixed_policy(size[0], poses_per_team, 1).set_scratch_size(0, bytes),
        KOKKOS_LAMBDA(const Member& team) {
          const Scratch<Real* [3]> own(team.team_scratch(0), entries);
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, entries), [&](int e) {
            for (int k = 0; k < 3; ++k) own(e, k) = table(e, k);
          });
          team.team_barrier();  // The table is whole before it is read.
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, poses_per_team), [&](int p) {
            const int pose = team.league_rank() * poses_per_team + p;
            Real score = 0;
            for (int round = 0; round < rounds; ++round) {
              for (int e = 0; e < entries; ++e) {
                const Real distance = poses(pose) + round - own(e, 0);
                score += own(e, 1) * distance * distance + own(e, 2);
              }
            }
            scores(pose) = score;
          });
        });
  });
  return {seconds, checksum(scores)};
}

const Group cases("Shapes from programs",
                  {{"cell_forces",
                    cell_forces,
                    {launch({8}), cache({large(2048)}), memory({large(1 << 16)}),
                     untuned({large(11'000)})}},
                   {"vector_atomics",
                    vector_atomics,
                    {launch({16, 45}), cache({large(2048), 45}), memory({large(1 << 15), 120}),
                     untuned({large(9000), 77})}},
                   {"filter_scan_compute",
                    filter_scan_compute,
                    {launch({32, 40}), cache({4096, 40}), memory({large(1 << 18), 40}),
                     untuned({large(50'000), 85})}},
                   {"shared_table",
                    shared_table,
                    {launch({4, 1}), cache({large(2048), 4}), memory({large(1 << 16), 1}),
                     untuned({large(5000), 7})}}});

}  // namespace particles_cases
}  // namespace bench
