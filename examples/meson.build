foreach name : ['fit_and_recommend', 'paper_izod_ensemble', 'paper_se_wdnn', 'paper_wood_taguchi']
  executable(name, name + '.c', dependencies: amsurrogate_dep)
endforeach
executable('tutorial', 'tutorial.c', dependencies: [amsurrogate_dep, cc.find_library('m')])
