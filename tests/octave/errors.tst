% Errors and warnings have identifiers, and no handle outlives its use or crashes the host.

%!test
%! refused = {{'kind', 'forest', 'tres', 5}, 'trees'
%!            {'kind', 'forrest'}, 'forest'
%!            {'seed', 1, 'Seed', 2}, 'given twice'
%!            {'seed'}, 'has no value'
%!            {'seed', [1 2]}, 'cannot be a 1x2 double'
%!            {'seed', []}, 'cannot be a 0x0 double'
%!            {'seed', NaN}, 'seed'
%!            {'threads', -1}, 'threads'
%!            {'threads', 1.5}, 'threads'
%!            {'progress', 'yes'}, 'true or false'};
%! for i = 1:rows(refused)
%!     assert_fails(@() amsurrogate.fit(wood(){:}, refused{i, 1}{:}), 'option', refused{i, 2});
%! end

%!test assert_fails(@() amsurrogate.read('100%s.csv'), 'file', '100%s.csv');
%!test assert_fails(@() amsurrogate.fit(wood(){1}), 'option', 'factors');
%!test assert_fails(@() amsurrogate.Model.from_json('{}'), 'data', 'model');
%!test assert_fails(@() amsurrogate.tensile(1:3, 1:2), 'data', 'as many of strain');
%!test assert_fails(@() amsurrogate.optimize(amsurrogate.describe()), 'argument', ...
%!                  'amsurrogate.Result');
%!test assert_fails(@() amsurrogate.Model(3), 'argument', 'amsurrogate.fit');

%!test
%! data = struct('a', 1:12, 'b', 2:2:24, 'y', sin(1:12));
%! options = {'factors', 'a,b', 'targets', 'y', 'kind', 'ridge'};
%! evalc('[~, summary] = amsurrogate.fit(data, options{:});');
%! [message, identifier] = lastwarn();
%! assert(any(strcmp({summary.warnings.code}, 'dependent_factors')));
%! assert({message, identifier}, ...
%!        {summary.warnings(end).message, ['amsurrogate:' summary.warnings(end).code]});

%!test % an object lives until its last reference goes
%! before = amsurrogate_mex('handles');
%! model = line_model();
%! copy = {model};
%! clear model
%! assert(copy{1}.evaluate(1), 3, 1e-9);
%! assert(amsurrogate_mex('handles'), before + 1);
%! clear copy
%! assert(amsurrogate_mex('handles'), before);

%!test
%! model = line_model();
%! result = model.summary();
%! delete(model);
%! delete(model);
%! assert_fails(@() model.evaluate(1), 'handle', 'this model was deleted');
%! assert_fails(@() amsurrogate.explain(model), 'handle', 'this model was deleted');
%! assert(result.tables.training.r2, 1, 1e-9);
%! delete(result);
%! assert_fails(@() result.format('csv'), 'handle', 'this result was deleted');

%!test
%! model = line_model();
%! assert_fails(@() amsurrogate.Result(model.native), 'handle', 'of type result, not model');
%! for id = {uint64(1), 1, 'a', {}, uint64([])}
%!     assert_fails(@() amsurrogate_mex('start', 'model_summary', 1, id{1}), 'handle', ...
%!                  'never existed');
%! end
%! assert_fails(@() amsurrogate.internal.call('model_summary', []), 'argument', 'NULL');
%! assert_fails(@() amsurrogate_mex('start', 'model_summary', 1), 'argument', 'takes 0 inputs');
%! assert_fails(@() amsurrogate_mex(), 'argument', 'serves the package');

%!test % as a timer might, delete a model while an action uses it
%! model = line_model();
%! amsurrogate_mex('start', 'model_eval', 1, model.native.id, 1:1e5);
%! delete(model);
%! assert_fails(@() amsurrogate_mex('finish'), 'cancelled', 'deleting what it used');
