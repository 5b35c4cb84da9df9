classdef table
    % As much of MATLAB's table as the binding uses, since Octave has none.

    properties
        Properties
        columns
    end

    methods
        function self = table(varargin)
            assert(varargin{end - 1}, 'VariableNames');
            self.Properties = struct('VariableNames', {varargin{end}});
            self.columns = varargin(1:end - 2);
        end

        function value = subsref(self, index)
            if strcmp(index(1).subs, 'Properties')
                value = self.Properties;
            else
                value = self.columns{strcmp(self.Properties.VariableNames, index(1).subs)};
            end
            if numel(index) > 1
                value = subsref(value, index(2:end));
            end
        end
    end
end
