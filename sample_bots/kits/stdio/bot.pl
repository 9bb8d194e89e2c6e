#!/usr/bin/env perl
# Your bot. Each line on stdin is one decision, and it answers with one line on stdout. README.md shows both.
use strict;
use warnings;
use JSON::PP;

# Flush after every print, or the answer stays in a buffer. Debug with `warn`: stdout is only for answers.
$| = 1;

# Returns the text of one of the legal moves. Each comes with the deadwood that it leaves.
sub decide {
    my ($position) = @_;
    my @legal = @{ $position->{legal} };

    if ($position->{decision} eq 'discard') {
        # Leave the least deadwood, and end the hand as soon as we may.
        my %order = (big_gin => 0, knock => 1, discard => 2);
        my $urgency = sub { $order{ (split ' ', $_[0]{move})[0] } };
        my ($best) = sort { $a->{deadwood} <=> $b->{deadwood} or $urgency->($a) <=> $urgency->($b) } @legal;
        return $best->{move};
    }

    # Take the upcard if it makes a meld and lowers our deadwood. Otherwise draw, or pass the opening offer.
    my ($take, $decline) = @legal;
    my $wanted = makes_meld($position->{upcard}, $position->{hand}) && $take->{deadwood} < $decline->{deadwood};
    return $wanted ? $take->{move} : $decline->{move};
}

# Whether a card, such as "7h", forms a set or a run with two cards of the hand.
sub makes_meld {
    my ($card, $hand) = @_;
    my ($rank, $suit) = split //, $card;
    return 1 if (grep { /^$rank/ } @$hand) >= 2;
    my %held = map { $_ => 1 } $card, @$hand;
    my $ranks = join '', map { $_ eq $rank ? '*' : $held{"$_$suit"} ? 'x' : '-' } split //, 'A23456789TJQK';
    return $ranks =~ /xx\*|x\*x|\*xx/;
}

while (my $line = <STDIN>) {
    my $answer = eval { +{ move => decide(decode_json($line)) } };
    if (!$answer) {    # A bug costs that game and no other.
        warn $@;
        $answer = { move => 'resign', reason => "$@" };
    }
    print encode_json($answer), "\n";
}
