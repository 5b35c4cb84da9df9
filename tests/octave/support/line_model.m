function model = line_model()
    % An exact model of y = 2x + 1.
    model = amsurrogate.fit(struct('x', 1:8, 'y', 3:2:17), 'factors', 'x', 'targets', 'y', ...
                            'kind', 'linear');
end
