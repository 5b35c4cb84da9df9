example = executable('fit_and_recommend', 'fit_and_recommend.c', dependencies: amsurrogate_dep)
