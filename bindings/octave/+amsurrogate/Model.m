classdef Model < handle
    % A fitted model, from amsurrogate.fit, amsurrogate.study or amsurrogate.Model.load.
    %
    % It never changes, and frees itself. Pass it to amsurrogate.predict, explain, optimize or
    % export.
    %
    %   model.kind               such as 'gp'
    %   model.factors            the names of the factors
    %   model.targets            the names of the targets
    %   model.levels             for each factor, its labels; none for a number
    %   y = model.evaluate(x)    bare predictions, from a matrix to a matrix
    %   result = model.summary() errors on the training rows, options, and the kind's own tables
    %   model.save(file)         writes the model file, for amsurrogate.Model.load(file)
    %   text = model.to_json()   the same as text, for amsurrogate.Model.from_json(text)

    properties (SetAccess = private)
        kind
        factors
        targets
        levels
    end

    properties (SetAccess = private, Hidden)
        native
    end

    methods
        function self = Model(native)
            if nargin < 1 || ~isa(native, 'amsurrogate.internal.Handle')
                error('amsurrogate:argument', 'get a model from amsurrogate.fit or Model.load');
            end
            contents = amsurrogate_mex('model', native.id);
            self.native = native;
            self.kind = contents.kind;
            self.factors = contents.factors;
            self.targets = contents.targets;
            self.levels = contents.levels;
        end

        function y = evaluate(self, x)
            % Predict without intervals or flags, as for a solver or a surface plot.
            %
            % X has a row for each setting and a column for each of model.factors; a label is
            % given by its position, from 1, in model.levels{j}. Y has a column for each target.
            x = amsurrogate.internal.as_numbers(x, 'x');
            if ~ismatrix(x) || size(x, 2) ~= numel(self.factors)
                error('amsurrogate:data', 'x must have a column for each of %s; it is %s', ...
                      strjoin(self.factors, ', '), amsurrogate.internal.shape_of(x));
            end
            counts = cellfun(@numel, self.levels);
            is_label = counts > 0;
            is_bad = ~isfinite(x) | (is_label & (x < 1 | x > counts | x ~= round(x)));
            [row, j] = find(is_bad, 1);
            if ~isempty(row)
                error('amsurrogate:data', ['x(%d, %d), for %s, is %g; a factor must be finite, ' ...
                      'and a label a position in model.levels'], ...
                      row, j, self.factors{j}, x(row, j));
            end
            y = amsurrogate.internal.call('model_eval', self.native, x - is_label);
            y = reshape(y, size(x, 1), numel(self.targets));
        end

        function result = summary(self)
            % Errors on the training rows, the options used, and the tables of the model's kind.
            result = amsurrogate.Result(amsurrogate.internal.call('model_summary', self.native));
        end

        function save(self, file)
            % Write the model file, which amsurrogate.Model.load and the command read.
            amsurrogate.internal.call('model_save', self.native, ...
                                      amsurrogate.internal.as_text(file, 'the path'));
        end

        function text = to_json(self)
            % The model file as text.
            text = amsurrogate.internal.call('model_to_json', self.native);
        end

        function disp(self)
            fprintf('  %s model of %s, from %s\n', self.kind, strjoin(self.targets, ', '), ...
                    strjoin(self.factors, ', '));
        end

        function delete(self)
            if ~isempty(self.native)
                delete(self.native);
            end
        end
    end

    methods (Static)
        function model = load(file)
            % The model that was saved in this file, from any language or by the command.
            file = amsurrogate.internal.as_text(file, 'the path');
            model = amsurrogate.Model(amsurrogate.internal.call('model_load', file));
        end

        function model = from_json(text)
            % The model that to_json gave this text for.
            text = amsurrogate.internal.as_text(text, 'the JSON');
            model = amsurrogate.Model(amsurrogate.internal.call('model_from_json', text));
        end
    end
end
