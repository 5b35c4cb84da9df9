% Each plot draws its table's numbers.

%!function values = drawn(result, name, property)
%! plot(result, name);
%! values = get(findobj(gcf(), '-property', property), {property});
%! values = cellfun(@(each) each(:), values, 'UniformOutput', false);
%!endfunction

%!function assert_drawn(result, name, property, column)
%! assert(any(cellfun(@(each) isequal(sort(each), sort(column)), drawn(result, name, property))));
%!endfunction

%!shared study, model
%! warning('off', 'all');
%! [study, model] = amsurrogate.study(wood(){:}, 'kind', 'ridge', 'repeats', 1);

%!test assert_drawn(study, 'importance', 'YData', study.tables.importance.mean_abs_shap);
%!test assert_drawn(study, 'out_of_fold', 'YData', study.tables.out_of_fold.predicted);
%!test assert_drawn(study, 'responses', 'YData', study.tables.responses.sn(1:5));

%!test
%! result = amsurrogate.explain(model, 'kind', 'effects');
%! effects = result.tables.effects;
%! assert_drawn(result, 'effects', 'YData', ...
%!              effects.prediction(strcmp(effects.factor, 'speed_mm_s')));

%!test
%! result = amsurrogate.predict(model, wood(){1});
%! rows = result.tables.predictions;
%! assert_drawn(result, 'predictions', 'UData', rows.uts_mpa_hi - rows.uts_mpa);

%!test
%! result = amsurrogate.design(example('fdm_space.csv'), 'runs', 12);
%! assert_drawn(result, 'runs', 'YData', result.tables.runs.speed_mm_s);

%!test
%! result = amsurrogate.tensile(tanh(0:0.01:3), 0:0.01:3, 'force_unit', 'MPa', 'strain_unit', ...
%!                              '%', 'curves', true);
%! assert_drawn(result, 'curves', 'YData', result.tables.curves.stress_mpa);

%!test
%! [~, result] = amsurrogate.fit(wood(){:}, 'kind', 'ffn', 'epochs', 5, 'intervals', false);
%! assert_drawn(result, 'learning_curve', 'YData', result.tables.learning_curve.train_loss);

%!test
%! both = amsurrogate.fit(example('cfrc_155.csv'), 'factors', 'plastic:rings', ...
%!                        'targets', 'uts_mpa,cost_usd', 'kind', 'ridge');
%! result = amsurrogate.optimize(both, 'goals', 'max uts_mpa; min cost_usd');
%! assert_drawn(result, 'pareto', 'YData', result.tables.pareto.cost_usd);

%!test
%! assert(all(ismember({'responses', 'out_of_fold', 'importance'}, get(plot(study), 'Name'))));
%! assert_fails(@() plot(study, 'pareto'), 'option', 'it has responses, out_of_fold');
%! assert_fails(@() plot(amsurrogate.describe()), 'option', 'none of the tables');
