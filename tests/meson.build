# Tests reach internal functions too, so they link the library's objects, not the shared file.
test_include = [public_include, private_include, include_directories('.')]
test_deps = [library_deps, dependency('check')]
test_support = static_library(
  'test_support',
  'support/harness.c',
  'support/study.c',
  c_args: '-DAMS_PROJECT_ROOT="@0@"'.format(meson.project_source_root()),
  dependencies: test_deps,
  include_directories: test_include,
  link_with: library_parts,
  objects: libamsurrogate.extract_all_objects(recursive: false),
)

# Each name is folder/name, for the file folder/test_name.c.
c_tests = [
  'base/arena',
  'base/options',
  'base/parallel',
  'data/constraints',
  'data/cross_batch',
  'data/dataset',
  'data/dependence',
  'data/names',
  'data/space',
  'decide/optimize',
  'decide/suggest',
  'design/arrays',
  'design/search',
  'explain/effects',
  'explain/shap',
  'io/read',
  'io/write',
  'models/conformance',
  'models/export',
  'models/formula',
  'models/formula_ensemble',
  'models/kan',
  'models/learners',
  'models/model',
  'models/networks',
  'models/processes',
  'models/trees',
  'models/tuning',
  'optim/gradient',
  'optim/least_absolute',
  'optim/nsga2',
  'optim/swarms',
  'report/plot',
  'report/umap',
  'stats/distributions',
  'stats/least_squares',
  'taguchi/taguchi',
  'tensile/curve',
  'tensor/kernels',
  'validate/compare',
]

foreach name : c_tests
  parts = name.split('/')
  program = executable(
    'test_' + name.underscorify(),
    parts[0] / 'test_' + parts[1] + '.c',
    dependencies: test_deps,
    include_directories: test_include,
    link_with: test_support,
  )
  test(name, program, timeout: 600)
endforeach

executable('time_model', 'bench/time_model.c', dependencies: amsurrogate_dep)
executable(
  'time_kernels',
  'bench/time_kernels.c',
  c_args: cc.get_supported_arguments('-march=native', '-ffp-contract=fast'),
  dependencies: library_deps,
  include_directories: test_include,
  link_with: test_support,
)

subdir('host')
subdir('fuzz')
