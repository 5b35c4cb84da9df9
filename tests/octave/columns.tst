% Columns of every class mean what their owner meant, or are refused.

%!test
%! data = round_trip(struct('i', int8([1 -2]), 'b', [true; false], 's', single([0.1 1e-7]), ...
%!                          'p', sparse([0 3]), 'u', uint64([0 2^53]), 'd', [pi NaN]));
%! assert(data, struct('i', [1; -2], 'b', [1; 0], 's', [0.1; 1e-7], 'p', [0; 3], ...
%!                     'u', [0; 2^53], 'd', [pi; NaN]));

%!test
%! data = round_trip(struct('matrix', ['PLA '; 'PETG'; 'ABS '], 'mixed', {{0.1, 'max', []}}));
%! assert(data, struct('matrix', {{'PLA'; 'PETG'; 'ABS'}}, 'mixed', {{'0.1'; 'max'; ''}}));

%!test
%! amsurrogate.write(sprintf('id,x\n007,0.5\n010,0\n'), 'ids.csv');
%! assert(amsurrogate.read('ids.csv'), struct('id', {{'007'; '010'}}, 'x', [0.5; 0]));

%!test % names that are not identifiers, and text beyond ASCII
%! data = struct('Düse (°C), top', (1:8)', 'σ', (3:2:17)', '材料', {repmat({'é😀'; 'x'}, 4, 1)});
%! assert(round_trip(data), data);
%! model = amsurrogate.fit(data, 'factors', {'Düse (°C), top', '材料'}, 'targets', 'σ', 'kind', ...
%!                         'linear');
%! result = amsurrogate.predict(model, data);
%! assert(result.tables.predictions.('σ'), data.('σ'), 1e-9);

%!test % no column is lost to a repeated heading
%! amsurrogate.write(sprintf('a,a,a_2\n1,2,3\n4,5,6\n'), 'twice.csv');
%! evalc('data = amsurrogate.read(''twice.csv'');');
%! assert(data, struct('a', [1; 4], 'a_2_2', [2; 5], 'a_2', [3; 6]));
%! assert(nthargout(2, @lastwarn), 'amsurrogate:renamed_column');

%!test
%! refused = {struct('a', 1:3, 'b', 1:2), 'column ''b'' of the table to write has 2 rows'
%!            struct('a', eye(2)), 'not a 2x2 double'
%!            struct('a', [1 1i]), 'complex'
%!            struct('a', intmax('int64')), 'too large'
%!            struct('a', @sin), 'must be numbers'
%!            struct('a', {'PLA', 'ABS'}), 'double braces'
%!            struct('a', char([97 255])), 'not Unicode'
%!            struct('a', {{char([97 0 98])}}), 'NUL character after "a"'};
%! for i = 1:rows(refused)
%!     assert_fails(@() amsurrogate.write(refused{i, 1}, 'no.csv'), 'data', refused{i, 2});
%! end
%! assert_fails(@() amsurrogate.write(struct('a', {{1, [2 3]}}), 'no.csv'), 'argument', ...
%!              'row 2 of column ''a''');
%! assert_fails(@() amsurrogate.fit(eye(3)), 'argument', 'struct of named columns');
%! assert_fails(@() amsurrogate.predict(line_model(), struct('x', [1 NaN])), 'data', 'x');
%! assert_fails(@() amsurrogate.fit(struct('x', [], 'y', []), 'factors', 'x', 'targets', 'y'), ...
%!              'data', 'row');

%!test % a host that has tables takes and gets them
%! folder = fullfile(fileparts(which('wood')), '..', 'stand_in');
%! addpath(folder);
%! restore = onCleanup(@() rmpath(folder));
%! result = amsurrogate.predict(line_model(), table([1; 2], 'VariableNames', {'x'}));
%! predictions = result.tables.predictions;
%! assert(class(predictions), 'table');
%! assert(predictions.y, [3; 5], 1e-9);

%!test % a size in inches says so in its name, and reading tells what it left out
%! sheet = sprintf('specimen,width,thickness\n,in,mm\na,1,2\nb,3,4\nMean,2,3\n');
%! amsurrogate.write(sheet, 'in.csv');
%! evalc('sizes = amsurrogate.read(''in.csv'');');
%! assert(sizes, struct('specimen', {{'a'; 'b'}}, 'width (in)', [1; 3], 'thickness', [2; 4]));
%! assert(nthargout(2, @lastwarn), 'amsurrogate:summary_rows');
