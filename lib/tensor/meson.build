library_sources += files(
  'blas.c',
  'dispatch.c',
  'inverse.c',
  'linalg.c',
)

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512f', '-mavx512dq', '-mavx512vl', '-mfma', '-mprefer-vector-width=512'],
  }
endif

foreach name, flags : instruction_sets
  library_parts += static_library(
    'kernels_' + name,
    'kernels.c',
    c_args: flags + [
      '-DKERNELS=ams_kernels_' + name,
      '-DKERNELS_NAME="@0@"'.format(name),
      '-ffp-contract=fast',
      '-fno-math-errno',
      '-fno-trapping-math',
      '-fopenmp-simd',
    ],
    gnu_symbol_visibility: 'hidden',
    include_directories: private_include,
    override_options: ['optimization=3'],
  )
endforeach
