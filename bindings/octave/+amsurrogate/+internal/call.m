function varargout = call(action, varargin)
    % Runs a quick action of the library, which needs no threads and shows no progress.
    [varargout{1:nargout}] = amsurrogate.internal.run_action(action, varargin, 1, false);
end
