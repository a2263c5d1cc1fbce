% Keeps the weights of every epoch in a matrix, bias first, and shows it at the end.
args = argv(); data = dlmread(args{1}); rand('state', str2double(args{2})); slip = args{3};
format long
X = [ones(rows(data), 1) data(:, 1:2)]; d = data(:, 3);
W = rand(3, 1) - 0.5; lr = 0.05
history = W';
for epoch = 1:30
  errors = d - sign(X * W);
  for k = 1:rows(X)
    if ~strcmp(slip, 'stale-errors'), errors(k) = d(k) - sign(X(k, :) * W); end
    W = W + (1 - 2 * strcmp(slip, 'flipped-sign')) * lr * errors(k) * X(k, :)';
  end
  history(end + 1, :) = W';
end
history
accuracy = mean(sign(X * W) == d) * 100
