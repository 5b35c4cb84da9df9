function varargout = run_action(action, inputs, threads, shows_progress)
    % Runs an action on the gateway's worker thread. Ctrl-C ends the loop below, and leaving this
    % function in any way cancels the action.
    ids = inputs; % the inputs stay, since they may be the last references to their objects
    for i = 1:numel(inputs)
        if isa(inputs{i}, 'amsurrogate.internal.Handle')
            ids{i} = inputs{i}.id;
        end
    end
    stopper = onCleanup(@() amsurrogate_mex('stop'));
    amsurrogate_mex('start', action, threads, ids{:});
    shown = '';
    while true
        state = amsurrogate_mex('wait');
        [finished, stage, done] = state{:};
        if finished
            break
        elseif shows_progress && ~isempty(stage)
            shown = show(shown, sprintf('%s: %d%%', stage, floor(100 * done)));
        end
    end
    show(shown, '');
    varargout = amsurrogate_mex('finish');
    for i = find(cellfun('isclass', varargout, 'uint64'))
        varargout{i} = amsurrogate.internal.Handle(varargout{i});
    end
end

function line = show(earlier, line)
    if ~strcmp(earlier, line)
        fprintf('%s%s', repmat(sprintf('\b \b'), 1, numel(earlier)), line);
        drawnow();
    end
end
