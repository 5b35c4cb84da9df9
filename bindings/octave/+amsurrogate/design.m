function result = design(space, varargin)
    % Plan the specimens to print, and judge the plan.
    %
    %   space.material = {'PLA', 'PETG'};
    %   space.nozzle_temp_c = 190:10:230;
    %   space.speed_mm_s = '20..120';
    %   plan = amsurrogate.design(space, 'runs', 30, 'targets', 'uts_mpa');
    %   plan.tables.runs
    %
    % SPACE has a column for each factor, with its levels or its range. It is a struct, a table, or
    % the path of a file. The option 'kind' picks the kind of design; the default is 'lhs'.
    %
    % amsurrogate.describe('design') lists the options.
    narginchk(1, Inf);
    request = amsurrogate.internal.Request({'design', 'read'}, varargin);
    planned = request.run('design_new', request.kind, request.load_table(space, 'space'), ...
                          request.options('design'));
    result = request.result('design_summary', planned);
end
