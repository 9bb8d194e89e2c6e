#!/usr/bin/env perl
# Your bot. Each line on stdin is one decision, and it answers with one line on stdout. README.md shows both.
use strict;
use warnings;
use JSON::PP;

# Flush after every print, or the answer stays in a buffer. Debug with `warn`: stdout is only for answers.
$| = 1;

my $WORTH_TAKING  = 7;    # The deadwood that an upcard must save. Taking it shows your hand and gives up a draw.
my $WORTH_KEEPING = 1;    # The deadwood worth carrying for each card that another could meld with.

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

    my %cost;
    for my $discard (@legal) {
        my (undef, $card) = split ' ', $discard->{move};
        $cost{ $discard->{move} } = $discard->{deadwood} + $WORTH_KEEPING * partners($card, $position->{hand});
    }
    my ($best) = sort { $cost{ $a->{move} } <=> $cost{ $b->{move} } } @legal;
    return $best;
}

# How many cards of the hand have the rank of a card such as "7h", or are next to it in its suit.
sub partners {
    my ($card, $hand) = @_;
    return scalar grep { abs(rank($_) - rank($card)) == (suit($_) eq suit($card) ? 1 : 0) } @$hand;
}

sub rank { return 1 + index 'A23456789TJQK', substr $_[0], 0, 1 }
sub suit { return substr $_[0], 1 }

while (my $line = <STDIN>) {
    my $answer = eval { decide(decode_json($line)) };
    if (!$answer) {    # A bug costs that game and no other.
        my $reason = $@ || "decide returned no move\n";
        warn $reason, "in $line";
        $answer = { move => 'resign', reason => "$reason" };
    }
    print encode_json($answer), "\n";
}
