#!/usr/bin/env perl
# Your bot. Each line on stdin is one decision, and it answers with one line on stdout. README.md shows both.
use strict;
use warnings;
use FindBin;
use lib $FindBin::Bin;
use Position qw(read_position answer_line);

# Flush after every print, or the answer stays in a buffer. Debug with `warn`: stdout is only for answers.
$| = 1;

my $WORTH_TAKING  = 7;    # The deadwood that an upcard must save. Taking it shows your hand and gives up a draw.
my $WORTH_KEEPING = 1;    # The deadwood worth carrying for each card that another could meld with.

# For each card, such as "7h", those that have its rank or are next to it in its suit.
my @DECK = map { ("${_}c", "${_}d", "${_}h", "${_}s") } split //, 'A23456789TJQK';
my %PARTNERS;
for my $card (@DECK) {
    $PARTNERS{$card} = [ grep { abs(rank($_) - rank($card)) == (suit($_) eq suit($card) ? 1 : 0) } @DECK ];
}

# Returns one of the legal moves, such as { move => "discard Ks", deadwood => 23 }.
sub decide {
    my ($position) = @_;
    my @legal = @{ $position->{legal} };

    if ($position->{decision} ne 'discard') {
        my ($take, $decline) = @legal;    # To decline is to draw, or to pass at the opening offer.
        return $take if $take->{deadwood} <= $position->{knock_limit};
        return $decline->{deadwood} - $take->{deadwood} >= $WORTH_TAKING ? $take : $decline;
    }

    return $legal[-1] if $legal[-1]{move} eq 'big_gin';
    my @knocks = sort { $a->{deadwood} <=> $b->{deadwood} } grep { $_->{move} =~ /^knock/ } @legal;
    return $knocks[0] if @knocks;    # Is it always wise to knock at once?

    my %held = map { $_ => 1 } @{ $position->{hand} };
    my ($best, $least);
    for my $discard (@legal) {
        my $card     = substr $discard->{move}, -2;
        my $partners = grep { $_ } @held{ @{ $PARTNERS{$card} } };
        my $cost     = $discard->{deadwood} + $WORTH_KEEPING * $partners;
        ($best, $least) = ($discard, $cost) if !$best || $cost < $least;
    }
    return $best;
}

sub rank { return 1 + index 'A23456789TJQK', substr $_[0], 0, 1 }
sub suit { return substr $_[0], 1 }

while (my $line = <STDIN>) {
    my $position = read_position($line);
    my $answer   = eval { decide($position) };
    if (!$answer) {    # A bug costs that game and no other.
        my $reason = $@ || "decide returned no move\n";
        warn $reason, "in $line";
        $answer = { move => 'resign', reason => "$reason" };
    }
    print answer_line($answer, $position->{table});
}
