classdef Request < handle
    % One call of a verb: its name-value pairs, dealt among the actions that it runs.

    properties (SetAccess = private)
        kind = [] % for design and fit, whose kind is an argument and not an option
    end

    properties (Access = private)
        actions
        given
        threads = 0
        progress = false
    end

    methods
        function self = Request(actions, pairs)
            self.actions = actions;
            self.given = amsurrogate.internal.call('options_new');
            [names, values] = amsurrogate.internal.split_pairs(pairs);
            encoding = values(strcmp(names, 'encoding') & any(strcmp(actions, 'read')));
            for i = 1:numel(names)
                if strcmp(names{i}, 'threads')
                    self.threads = amsurrogate.internal.as_numbers(values{i}, 'option ''threads''');
                elseif strcmp(names{i}, 'progress')
                    self.progress = amsurrogate.internal.as_switch(values{i}, names{i});
                elseif strcmp(names{i}, 'kind') && any(strcmp(actions{1}, {'design', 'fit'}))
                    self.kind = amsurrogate.internal.as_text(values{i}, 'option ''kind''');
                else
                    amsurrogate.internal.set_option(self.given, actions, names{i}, values{i}, ...
                                                    encoding);
                end
            end
        end

        function share = options(self, action)
            share = amsurrogate.internal.call('options_route', self.given, self.actions, action);
        end

        function varargout = run(self, action, varargin)
            [varargout{1:nargout}] = amsurrogate.internal.run_action(action, varargin, ...
                                                                     self.threads, self.progress);
        end

        function made = result(self, action, varargin)
            made = amsurrogate.Result(self.run(action, varargin{:}));
        end

        function made = load_table(self, source, role)
            % From a file or from columns. Messages call it by its role.
            if ischar(source) || isstring(source)
                file = amsurrogate.internal.as_text(source, role);
                made = self.run('table_read', file, self.options('read'));
            else
                made = amsurrogate.internal.table_from_host(source, role);
            end
        end

        function made = load_dataset(self, source)
            data = self.load_table(source, 'data');
            made = self.run('dataset_new', data, self.options('dataset'));
        end
    end
end
