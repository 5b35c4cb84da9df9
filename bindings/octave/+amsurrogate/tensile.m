function result = tensile(curves, varargin)
    % Find modulus, yield, strength and break from tensile curves.
    %
    %   result = amsurrogate.tensile('curves', 'area', 41.6, 'gauge', 50, 'runs', 'runs.csv')
    %   result = amsurrogate.tensile(force, strain, 'force_unit', 'N', 'strain_unit', '%', ...
    %                                'area', 41.6)
    %
    % The curves are a file, a folder, or a cell array of either; or one curve as two vectors,
    % which need their units. With the option 'runs', the table `dataset` joins that run sheet to
    % the properties. To plot the curves, add 'curves', true.
    %
    % amsurrogate.describe('tensile') lists the options.
    narginchk(1, Inf);
    if isnumeric(curves)
        result = one_curve(curves, varargin{:});
        return
    end
    if ~ischar(curves) && ~iscellstr(curves) && ~isstring(curves)
        error('amsurrogate:argument', 'the curves must be paths, or two vectors, not %s', ...
              amsurrogate.internal.shape_of(curves));
    end
    request = amsurrogate.internal.Request({'tensile'}, varargin);
    result = request.result('tensile_files', cellstr(curves), request.options('tensile'));
end

function result = one_curve(force, strain, varargin)
    if nargin < 2 || ~isnumeric(strain) || numel(strain) ~= numel(force)
        error('amsurrogate:data', 'the force has %d points; follow it with as many of strain', ...
              numel(force));
    end
    request = amsurrogate.internal.Request({'tensile'}, varargin);
    result = request.result('tensile_curve', channel(force, 'the force'), ...
                            channel(strain, 'the strain'), request.options('tensile'));
end

function points = channel(value, role)
    points = amsurrogate.internal.as_vector(amsurrogate.internal.as_numbers(value, role), role);
end
