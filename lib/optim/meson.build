library_sources += files(
  'gradient.c',
  'least_absolute.c',
  'nsga2.c',
  'quasi_newton.c',
  'swarm/flower_pollination.c',
  'swarm/gravitational_search.c',
  'swarm/grey_wolves.c',
  'swarm/krill_herd.c',
  'swarm/slime_mould.c',
  'swarm/swarm.c',
  'tpe.c',
)
