library_sources += files(
  'beliefs.c',
  'campaign.c',
  'draws.c',
  'forms.c',
  'frontier.c',
  'greedy.c',
  'improve.c',
  'learn.c',
  'pool.c',
  'posterior.c',
  'suggest.c',
  'tables.c',
)
