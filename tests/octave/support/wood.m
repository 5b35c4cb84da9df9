function inputs = wood()
    % The first arguments of a verb, for the PLA and wood table.
    inputs = {example('pla_wood_l25.csv'), 'factors', 'layer_height_mm:speed_mm_s', ...
              'targets', 'uts_mpa'};
end
