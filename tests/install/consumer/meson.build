project('consumer', 'c', 'cpp')

executable('program', 'program.cpp', dependencies: dependency('amsurrogate'))
